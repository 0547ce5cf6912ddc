# Reading commands out of the documents, so that tests run the very text that users see.
# shellcheck disable=SC2016 # awk expands its own $

# page NAME: a manual page as plain text, with no line broken.
page() {
	mandoc -Tascii -Owidth=1000 "$ROOT/man/$1" | sed 's/.\x08//g'
}

# listed NAME: the options that head an item of the page. cited NAME: those that it leaves to labeltest(7).
listed() {
	sed -n '/^\.It Fl /{ s/Fl /-/g; s/, -\([a-z]\)/, --\1/; p; }' "$ROOT/man/$1"
}

cited() {
	page "$1" | sed -n 's/.*describes the shared options://p'
}

# options_in: the long options that standard input names.
options_in() {
	tr -cs 'a-z-' '\n' | sed -n '/^--[a-z]/p' | sort -u
}

# tutorial KIND: the tutorial's displays of that kind. The literal ones are commands, and the ragged ones output.
tutorial() {
	awk -v kind="-$1" '$1 == ".Sh" { inside = $2 == "TUTORIAL" }
		$1 == ".Ed" { shown = 0 }
		shown
		inside && $1 == ".Bd" && $2 == kind { shown = 1 }' "$ROOT/man/labeltest.7" |
		sed 's/\\(aq/'\''/g; s/\\e/\\/g'
}

readme_commands() {
	awk '/^```/ { shown = $0 == "```sh"; next } shown' "$ROOT/README.md"
}

# wording: standard input on one line, with each figure as N.
wording() {
	tr -s ' \n' ' ' | sed -E 's/[0-9]+([,.][0-9]+)*/N/g; s/ $//'
}

# people: fills in the label column of each sheet below this folder that is still blank, from truth.csv.
people() {
	local sheet
	for sheet in sample.csv */requests/*.csv; do
		[ -f "$sheet" ] || continue
		awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next }
			FNR == 1 { for (i = 1; i <= NF; i++) if ($i == "label") at = i }
			$at == "" { $at = truth[$1] }
			{ print }' truth.csv "$sheet" >filled
		mv filled "$sheet"
	done
}
