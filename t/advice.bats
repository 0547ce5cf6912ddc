#!/usr/bin/env bats
# What a study and its certificate tell their reader.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules sets $said
load study-rules

@test "the command in the advice can be pasted, and the stored results do not depend on the folder" {
	corpus
	study 'dev_fraction: 0'
	folder="it's a folder with a name too long to fit on a line beside the command"
	mv s "$folder"
	lt-study run "$folder" >advice
	command=$(sed -n 's/^To run it: //p' advice)
	mv "$folder" s
	lt-study verify s
	answer
	mv s "$folder"
	contains "$(sh -c "$command" | tr -s ' \n' ' ')" "labelled by people"
}

@test "a pilot gives the error that it measured, and the size of the next look in place of a projection" {
	corpus 8000
	study 'dev_fraction: 0' '{id: a, kind: selective_risk, error: 0.03}'
	advance
	answer
	advance
	next=$(jq 'select(.staging.next) | .staging.next' s/looks.log)
	holds 'says("The error in the sample is")' 'says("This was a pilot")' 'says("it would take") | not' \
		".projection == {labels_needed: $next, reachable: true}"
}

@test "an infeasible rule comes with advice, and with no lines on audits" {
	flat
	edit predictions.csv 'NR % 2 { $2 = "no" }'
	study 'dev_fraction: 0' "$RISK" 'budgets: {human_labels: 300}'
	advance
	finish
	contains "$said" "try a better model or a higher error"
	lacks "$(<s/out/certificate.md)" "Audits"
	lacks "$(<s/out/certificate.md)" "monitored"
}

@test "a pooled cascade's bound stands beside the counts of all its sources, and beside no part's" {
	graded_sources
	draw 400
	lt-certify --error 0.1 --cascade small,large --labels sample.csv predictions.csv >result.jsonl
	read -r checked wrong < <(jq -r '.metrics.thresholds | "\(map(.n) | add) \(map(.errors) | add)"' result.jsonl)
	lt-cert-report --format text result.jsonl | tr -s ' ' | sed '/^Error against/,$d' >table
	grep -qE "^ All sources .* $checked $wrong [0-9.]+% passed$" table
	same "$(grep -cE '^ (small|large) .* - with the rest$' table)" 2
	contains "$(lt-cert-report --format html result.jsonl)" "All sources — passed at"
}
