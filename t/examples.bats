#!/usr/bin/env bats
# The examples run as the README says.
load helpers

@test "examples/reviews prints a met certificate, and its claim is true" {
	cp "$ROOT"/examples/reviews/{Makefile,synthesize.awk} .
	MAKEFLAGS='' run -0 make
	contains "$output" "Contract accuracy is met."
	contains "$output" "The data are synthetic."
	gzip -dc out/labels.csv.gz | awk -F, 'NR == FNR { truth[$1] = $2; next }
		$5 == "accepted" { accepted++; wrong += $3 != truth[$1] }
		END { exit !(accepted > 2500 && wrong <= 0.05 * accepted) }' out/answers.csv -
	touch out/predictions.csv
	MAKEFLAGS='' run -0 make
	contains "$output" "Contract accuracy is met."
}

@test "examples/reviews plays a study to the end, as lt-study(1) shows it" {
	cp "$ROOT"/examples/reviews/{Makefile,synthesize.awk,play.sh} .
	MAKEFLAGS='' run -0 make study
	contains "$output" "Every item has its final label"
	contains "$output" "$(grep '^Items: ' "$ROOT/man/lt-study.1")"
	same "$(lt-looks out/reviews | cut -f 3,6-9 | grep ^look | tr '\t' ' ')" \
		"$(grep '^look  ' "$ROOT/man/lt-study.1" | tr -s ' ')"
}
