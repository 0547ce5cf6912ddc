# Bash completion for labeltest. Commands, options and their choices all come from the program's --help.

# _labeltest_words HELP OPTION: what may follow an option, or else the options. Fails if that is a file.
_labeltest_words() {
	local help=$1 option=$2 word='[a-z][a-z0-9_-]*'
	local takes_value="[[ ]$option(, --$word)?[= ]([A-Z][A-Z,=]*) *(($word, )*$word or $word)?"
	if [[ $option == -* && $help =~ $takes_value ]]; then
		local choices=${BASH_REMATCH[3]/ or / }
		[[ ${BASH_REMATCH[2]} != FILE ]] && echo "${choices//,/}"
	else
		[[ $current == -* ]] && grep -oE -- "^  (-., )?--$word|[[]--$word|^  lt-.*" <<<"$help" | grep -oE -- "--$word"
	fi
}

_labeltest() {
	local current=$2 option=$3 help words
	# Bash breaks --family=nominal into three words.
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
	[[ $current != = ]] || current=
	help=$("${1/#\~/$HOME}" --help 2>/dev/null) || return
	help=${help%%$'\nExample:'*}
	local commands
	commands=$(sed -n 's/^  \([a-z]\{1,\}\)   *[A-Z].*/\1/p' <<<"$help")
	if [[ $commands && $COMP_CWORD == 1 ]]; then
		words="$commands --help --version"
	else
		# A command's options are those in its own lines of the usage.
		[[ ! $commands ]] || help=$(awk -v command="${COMP_WORDS[1]}" \
			'/^  lt-|^$/ { ours = $2 == command } ours || / --help /' <<<"$help")
		words=$(_labeltest_words "$help" "$option") || return 0
	fi
	compopt +o default 2>/dev/null
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _labeltest @PROGRAMS@
