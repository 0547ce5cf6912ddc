#!/usr/bin/env bats
# make install, uninstall, dist and deb, on the build that is being tested.
# shellcheck disable=SC2016 # jq expands its own $
load helpers
load manual

# The objects are not remade, and the packages go to this test's folder.
setup_file() {
	local built
	built=$(dirname "$(command -v lt-study)")
	export BUILD=$BATS_FILE_TMPDIR/build PREFIX="$BATS_FILE_TMPDIR/a prefix" FLAGS=$built/../flags
	mkdir "$BUILD"
	ln -s "$built" "$built/../libstat.a" "$BUILD"
	(umask 077 && goal install)
}

goal() {
	MAKEFLAGS='' make -s -C "$ROOT" --old-file=all BUILD="$BUILD" "$@"
}

files_in() {
	(cd "$1" && find . ! -type d | sort)
}

# offers WORD...: what Tab gives after these words, of which the last is being typed.
offers() {
	bash -c 'source "$PREFIX/share/bash-completion/completions/$1"
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		read -r _ _ _ _ function _ < <(complete -p "$1")
		"$function" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		echo "${COMPREPLY[*]}"' bash "$@"
}

@test "the tutorial runs on the installed programs alone" {
	tutorial literal >tutorial.sh
	env -i PATH="$PREFIX/bin:/usr/bin:/bin" timeout 300 dash -eu tutorial.sh
	holds '$all | map(.status) == ["met", "met"]'
}

@test "each page is in its section, and anyone may read every file" {
	for page in "$ROOT"/man/*; do
		cmp "$page" "$PREFIX/share/man/man${page##*.}/${page##*/}"
	done
	same "$(find "$PREFIX" -mindepth 1 ! -perm -o=r)" ""
}

@test "the C example builds by pkg-config, and each header stands alone" {
	export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
	same "lt-study (labeltest) $(pkg-config --modversion labeltest)" "$(lt-study --version)"
	sanitizers=$(sed -n 's/.* \(-fsanitize=[^ ]*\).*/\1/p' "$FLAGS")
	# xargs undoes the escape of the space in the prefix.
	pkg-config --cflags --libs labeltest |
		xargs cc ${sanitizers:+"$sanitizers"} -o bound "$PREFIX/share/doc/labeltest/examples/libstat/bound.c"
	run -0 ./bound
	# scipy.stats.beta.ppf(0.95, 25, 376) is 0.083346. People alone find 104 of 400, and so does 0.3 - 16 / 400.
	contains "$output" "error is at most 0.0833."
	contains "$output" "share of spam is 0.260"
	find "$PREFIX/include" -name '*.h' -exec cc -std=c11 -fsyntax-only -Werror -I"$PREFIX/include/labeltest" {} +
}

@test "completion offers each program's options" {
	for program in "$PREFIX"/bin/*; do
		[[ $program != */lt-study ]] || continue
		same "$(offers "${program##*/}" -- | options_in)" \
			"$("$program" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' | sort)"
	done
	same "$(offers lt-certify --per)" --per-class
	same "$(offers lt-certify --per-class --err)" --error
}

@test "completion offers an option's choices, and leaves files to the shell" {
	same "$(offers lt-ppi --estimand '')" "prevalence mean accuracy"
	same "$(offers lt-certify --family = o)" "ordinal objects3d"
	same "$(offers lt-certify --method =)" "pooled split"
	same "$(offers lt-import --from l)" label-studio
	same "$(offers lt-certify --labels '')$(offers lt-certify --error '')$(offers lt-certify --check '')" ""
}

@test "completion offers lt-study's commands, and the options of each" {
	same "$(offers lt-study '')" "init run status certify verify --help --version"
	same "$(offers lt-study run --)" "--quiet --help"
	same "$(offers lt-study init s --e)" "--error --encoding"
}

@test "DESTDIR stages the same files, and uninstall removes just those" {
	goal install DESTDIR="$PWD/stage" PREFIX=/opt/lt
	same "$(files_in stage/opt/lt)" "$(files_in "$PREFIX")"
	run -1 grep -rlF "$PWD" stage
	touch stage/opt/lt/{bin/lt-other,share/doc/labeltest/mine}
	goal uninstall DESTDIR="$PWD/stage" PREFIX=/opt/lt
	same "$(files_in stage | xargs)" "./opt/lt/bin/lt-other ./opt/lt/share/doc/labeltest/mine"
	[ ! -e stage/opt/lt/include/labeltest ]
}

@test "the archive has the files of the last commit" {
	[ -e "$ROOT/.git" ] || skip "this is not a git clone"
	goal dist
	tar -xzf "$BUILD"/labeltest-*.tar.gz
	same "$(files_in labeltest-* | cut -c 3-)" "$(git -C "$ROOT" ls-tree -r --name-only HEAD | sort)"
	MAKEFLAGS='' run -2 make -C labeltest-* dist
	contains "$output" "run it in a git clone"
}

@test "the .deb has the same files, and depends on every library, GEOS included" {
	command -v dpkg-shlibdeps >/dev/null || skip "dpkg-dev is absent"
	! grep -q -- -fsanitize "$FLAGS" || skip "nobody packages a sanitized build"
	goal deb
	dpkg-deb --extract "$BUILD"/labeltest_*.deb root
	same "$(files_in root/usr | sed '/\/man\//s/\.gz$//' | sort)" "$(files_in "$PREFIX")"
	root/usr/bin/lt-certify --version
	depends=" $(dpkg-deb --field "$BUILD"/labeltest_*.deb Depends | tr , ' ') "
	for library in $(readelf -d root/usr/bin/lt-certify | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p') \
		$(sed -n 's/^#define LT_GEOS_FILE "\(.*\)"/\1/p' "$ROOT/libio/geos.h"); do
		contains "$depends" " $(dpkg-query --search "*/$(cc -print-multiarch)/$library" | cut -d : -f 1) "
	done
}

@test "beside a goal that only builds, setup leaves out the tools for tests" {
	packages() { MAKEFLAGS='' make -C "$ROOT" --dry-run --old-file=all BUILD="$BUILD" "$@" | grep 'apt-get install'; }
	contains "$(packages setup install)" " libgsl-dev"
	lacks "$(packages setup install)" " bats"
	contains "$(packages setup)" " bats"
	contains "$(packages setup all lint)" " clang-tidy"
}
