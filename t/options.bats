#!/usr/bin/env bats
# What every program has in common.
# shellcheck disable=SC2154 # bats sets $stderr
load helpers

programs=(lt-sample lt-split lt-resolve lt-scan lt-calibrate lt-certify lt-ppi lt-alttest lt-dist lt-budget lt-export lt-cert-report
	lt-looks lt-plan lt-audit lt-agree lt-migrate-config lt-import)

@test "--help has an example, and --version the version" {
	for program in "${programs[@]}"; do
		run -0 --separate-stderr "$program" --help
		contains "$output" "Example:"$'\n'"  $program "
		same "$stderr" ""
		contains "$("$program" --version)" "$program (labeltest) $(sed -n 's/^VERSION := //p' "$ROOT/Makefile")"
	done
}

@test "so has lt-study" {
	contains "$(lt-study --help)" "Example:"$'\n'"  lt-study "
	same "$(lt-study --version)" "lt-study (labeltest) $(sed -n 's/^VERSION := //p' "$ROOT/Makefile")"
}

@test "the programs here are all that there are" {
	same "$(printf '%s.c\n' "${programs[@]}" | sort)" "$(cd "$ROOT/cmd" && printf '%s\n' lt-*.c)"
}

@test "an unknown option and a missing file are refused" {
	for program in "${programs[@]}"; do
		refused "--nonsense; see --help" "$program" --nonsense
	done
	refused "absent.csv" lt-sample -n 1 absent.csv
}

@test "numbers are checked, and counts are decimal" {
	corpus 100
	for error in 0 1 nan -0.1 abc; do
		refused "--error must be a number above 0 and below 1" lt-certify --error "$error" predictions.csv
	done
	refused "write 5% as 0.05" lt-certify --error 5 predictions.csv
	refused "give 0.95" lt-certify --error 0.1 --confidence 0.05 predictions.csv
	refused "-n must be a whole number" lt-sample -n 0 predictions.csv
	refused "--threads must be" lt-sample -n 1 --threads 0 predictions.csv
	same "$(lt-sample -n 010 predictions.csv | wc -l)" 11
}

@test "a missing option is named" {
	corpus 100
	refused "give -n" lt-sample predictions.csv
	refused "give --error" lt-certify --labels truth.csv predictions.csv
	refused "--labels FILE" lt-certify --error 0.1 predictions.csv
	refused "--labels FILE" lt-calibrate predictions.csv
	for program in lt-ppi lt-alttest lt-dist; do
		refused "--labels FILE" "$program" predictions.csv
	done
	refused "give --result" lt-export predictions.csv
}

@test "--column names the roles" {
	corpus
	draw 300
	certify --error 0.1
	sed -i '1s/.*/uid,guess,score,topic/' predictions.csv
	columns=(--column id=uid --column label=guess --column confidence=score)
	lt-sample -n 300 --answers truth.csv "${columns[@]}" predictions.csv | cmp - sample.csv
	lt-certify --error 0.1 --labels sample.csv "${columns[@]}" predictions.csv | cmp - result.jsonl
	refused "no table has a column 'scor'" lt-sample -n 1 --column id=uid --column confidence=scor predictions.csv
	refused "the choices are" lt-sample -n 1 --column colour=uid predictions.csv
	refused "ROLE=NAME" lt-sample -n 1 --column uid predictions.csv
}

@test "--encoding is for every table, and --labels-encoding for the labels alone" {
	flat 500 café
	draw 100
	certify --error 0.1
	iconv -f utf-8 -t latin1 sample.csv >latin1.csv
	lt-certify --error 0.1 --labels latin1.csv --labels-encoding latin1 predictions.csv | cmp - result.jsonl
	iconv -f utf-8 -t latin1 predictions.csv | lt-certify --error 0.1 --labels latin1.csv --encoding latin1 | cmp - result.jsonl
}

@test "-o never replaces an input, and takes no name of a format that it cannot write" {
	corpus 100
	before=$(cat predictions.csv truth.csv)
	refused "this is an input" lt-sample -n 5 predictions.csv -o ./predictions.csv
	refused "this is an input" lt-certify --error 0.1 --labels truth.csv predictions.csv -o truth.csv
	same "$(cat predictions.csv truth.csv)" "$before"
	refused "cannot write .xlsx" lt-sample -n 5 predictions.csv -o sample.xlsx
	[ ! -e sample.xlsx ]
}

@test "only one input can be standard input" {
	refused "only one input" lt-certify --error 0.1 --labels - - </dev/null
}

@test "the same bytes, whatever the threads, locale, time zone or order of rows" {
	corpus 40000
	mkdir first second
	study() {
		lt-sample -n 900 --by topic --min-per-group 30 --uncertain --answers truth.csv "$@" predictions.csv |
			lt-split "$@" >"$out/sample.csv"
		"$order" "$out/sample.csv" >sample.csv
		certify --error 0.1 --per-class "$@"
		{
			lt-calibrate --labels sample.csv "$@" predictions.csv
			lt-ppi --by topic --estimand accuracy --labels sample.csv "$@" predictions.csv
			lt-budget --human-labels 300 --labels sample.csv "$@" predictions.csv
		} >>result.jsonl
		deliver "$@"
		"$order" export.csv >"$out/export.csv"
		lt-cert-report result.jsonl -o "$out/certificate.md"
		cp result.jsonl "$out"
	}
	out=first order=cat study --threads 1
	holds '.status == "met"'
	reversed predictions.csv >edited && mv edited predictions.csv
	out=second order=reversed LC_ALL=C.UTF-8 LANGUAGE=de TZ=Asia/Tokyo study --threads 5
	diff -r first second
}

@test "a study that goes well is silent on standard error" {
	corpus
	{ draw 300 && certify --error 0.1 && deliver && lt-cert-report result.jsonl -o certificate.txt; } 2>stderr
	same "$(cat stderr)" ""
}

@test "a terminal gets the result as text" {
	command -v script >/dev/null || skip "script(1) is absent"
	corpus
	draw 300
	contains "$(script -qec 'lt-certify --error 0.1 --labels sample.csv predictions.csv' /dev/null </dev/null)" \
		"Contract selective_risk is met."
}
