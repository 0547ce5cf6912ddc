#!/usr/bin/env bats
# The README, the tutorial, the pages and --help agree with the programs.
# shellcheck disable=SC2016,SC2154 # jq expands its own $; bats sets $stderr
load helpers
load manual

programs() {
	basename -a "$ROOT"/cmd/lt-* | sed 's/\..*//'
}

@test "the tutorial runs as it is written, prints what it shows, and its claims are true" {
	tutorial literal >tutorial.sh
	run -0 --separate-stderr timeout 300 dash -eu tutorial.sh
	same "$stderr" ""
	said=$(wording <<<"$output")
	mapfile -t shown < <(tutorial ragged)
	[ "${#shown[@]}" -gt 0 ]
	for line in "${shown[@]}"; do
		contains "$said" "$(wording <<<"$line")"
	done
	# The generator's truth is the reference. Its rates are 0.25, and 0.25 + 0.75 * (0.7 * 0.005 + 0.3 * 0.4).
	holds '$all | map(.status) == ["met", "met"]' \
		'$all[1].metrics.estimates[] | select(.label == "spam") | (.estimate - 0.25 | fabs) < 0.05 and (.machine_only - 0.34 | fabs) < 0.03'
	same "$(column_of labels.csv status | sort -u | xargs)" "accepted human pending"
	[ -s certificate.html ]
	lt-study status --check mail
}

@test "the README's commands run as they are written" {
	corpus 5000
	gzip -k predictions.csv
	# These goals install packages, or run this very test, so make only rehearses them.
	make() { MAKEFLAGS='' command make --dry-run -C "$ROOT" BUILD="$PWD/build" "$@" >/dev/null; }
	sudo() { [ "$1" = make ] && "$@"; }
	export -f make sudo people
	export ROOT
	readme_commands | awk '{ print } !/[\\|]$/ { print "people" }' >readme.sh
	run -0 --separate-stderr bash -euo pipefail readme.sh
	same "$stderr" ""
	holds '.status == "met"'
	same "$(gzip -dc labels.csv.gz | wc -l)" 5001
	contains "$(<reviews/looks.log)" '"event":"look"'
}

@test "each program has a page, which labeltest(7) and the README name" {
	for program in $(programs); do
		contains "$(page "$program.1")" $'\nEXAMPLES\n'
		contains "$(<"$ROOT/man/labeltest.7")" $'\n'".It Xr $program 1"
		contains "$(<"$ROOT/README.md")" "(man/$program.1)"
	done
}

@test "each option of --help is in the program's page, and each option that a page lists is in --help" {
	for program in $(programs); do
		"$program" --help | options_in >offered
		grep -qx -- --version offered
		page "$program.1" | sed '/^EXAMPLES/,$d' | options_in | comm -13 - offered | sed "s/^/$program.1 lacks /"
		{ listed "$program.1" && cited "$program.1"; } | options_in |
			comm -23 - offered | sed "s/^/$program --help lacks /"
	done >missing
	same "$(<missing)" ""
}

@test "the shared options that the pages cite are those that labeltest(7) describes" {
	listed labeltest.7 | options_in >described
	for program in $(programs); do
		cited "$program.1"
	done | options_in | diff described -
}

@test "each --help has an example, which runs" {
	mkdir inputs && cd inputs
	corpus 2000
	sed -i 's/cat/1/; s/dog/2/; s/fox/3/' predictions.csv truth.csv
	gzip -k predictions.csv
	deal 100 --assign ana,bo,cy --overlap 1
	mv sample.csv answers.csv
	printf 'annotator,age\nana,young\nbo,young\ncy,young\n' >people.csv
	draw 300
	cp sample.csv pilot.csv
	certify --error 0.05
	cp "$ROOT/t/import/label-studio.json" export.json
	echo 'annotation_schemes: [{name: stars, annotation_type: radio, labels: [1, 2, 3]}]' >config.yaml
	lt-study init study --predictions predictions.csv --error 0.05
	lt-study run study
	for program in $(programs); do
		example=$("$program" --help | sed -n '/^Example:$/,/^$/s/^  //p')
		contains "$example" "$program "
		cp -r . "../$program"
		[[ $example != *"-o sample.csv"* ]] || rm "../$program/sample.csv"
		(cd "../$program" && dash -exc "$example" >/dev/null)
	done
}
