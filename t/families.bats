#!/usr/bin/env bats
# When a label is right: spellings, and the four families. Each case is worked by hand from its loss.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# pairs MACHINE|PEOPLE...: an item for each pair, all sampled.
pairs() {
	printf '%s\n' "$@" | awk -F'|' '
		function cell(text) { gsub(/"/, "\"\"", text); return "\"" text "\"" }
		BEGIN { print "id,label,confidence" >"predictions.csv"; print "id,label,draw" >"sample.csv" }
		{ print NR "," cell($1) ",1" >"predictions.csv"; print NR "," cell($2) "," NR >"sample.csv" }'
}

# wrong K N [OPTION...]: K of the N usable machine labels are wrong.
wrong() {
	certify --threshold 0 "${@:3}"
	holds ".metrics.thresholds[0] | [.errors, .n] == [$1, $2]"
}

final_labels() {
	lt-export --result result.jsonl --labels sample.csv predictions.csv -o export.jsonl
	jq -cs 'map(.label)' export.jsonl
}

@test "case and outer spaces do not make another label, unless the scheme has both spellings" {
	pairs 'positive|Positive ' 'negative| NEGATIVE' 'negative|positive'
	wrong 1 3
	same "$(final_labels)" '["positive","negative","positive"]'
	pairs 'us|US' 'us|us'
	wrong 1 2 --scheme-labels us,US
}

@test "a misspelt label is refused when the scheme lists its labels, and noted when not" {
	pairs 'negative|negative' 'positive|postive'
	refused "sample.csv:3: 'postive' is not one of the scheme's labels; the nearest is 'positive'" \
		certify --threshold 0 --scheme-labels negative,positive
	wrong 1 2
	holds "says(\"'postive' (nearest: 'positive')\")"
}

@test "1, 1.0 and \"1\" are one label, and so are true and True" {
	printf '{"id":%s,"label":%s,"confidence":1}\n' 1 1 2 1.0 3 '"1"' 4 true 5 '"True"' 6 2 >predictions.csv
	printf '%s\n' id,label 1,1.0 2,1 3,1.00 4,True 5,TRUE 6,1 >sample.csv
	wrong 1 6
}

@test "a machine answer outside the scheme is never accepted" {
	flat
	edit predictions.csv 'NR % 4 == 0 { $2 = "I cannot say" }'
	draw 200
	certify --error 0.05 --scheme-labels yes,no
	holds '.metrics.coverage == 0.75 and .predictions.items == 2000' 'says("count as missing: 500")'
	deliver
	same "$(grep -c 'pending,tested,I cannot say' export.csv)" "$(grep -c ,pending, export.csv)"
	same "$(grep -c 'accepted,tested,I cannot say' export.csv)" 0
}

@test "R's NA is not taken for a label" {
	pairs 'yes|yes' 'yes|NA'
	refused "sample.csv:3: 'NA' may be a label or a blank" certify --threshold 0
}

@test "ordinal: the loss is steps apart over points less one" {
	pairs 'low|low' 'low|middle' 'low|high' 'high|middle'
	scale=(--family ordinal --scheme-labels "low,middle,high")
	wrong 3 4 "${scale[@]}"
	wrong 1 4 "${scale[@]}" --tolerance 0.5
	holds '.wrong_if == "is more than 1 step from people\u0027s answer"'
	refused "their order is unknown" certify --threshold 0 --family ordinal --tolerance 0.5
	pairs '1|2' '2|4' '3|3'
	wrong 1 3 --family ordinal --min-value 1 --max-value 5 --tolerance 0.25
}

@test "continuous: the loss is the distance over the range, and 0.05 is tolerated" {
	pairs '50|55' '50|55.1' '0.3|5.3' '90|10' '120|100'
	wrong 2 4 --family continuous --min-value 0 --max-value 100
	wrong 1 4 --family continuous --min-value 0 --max-value 100 --tolerance 0.1
	refused "sample.csv:6: '100' is off the scale from 0 to 99" certify --threshold 0 --family continuous --min-value 0 --max-value 99
	pairs '1|high'
	refused "sample.csv:2: expected a number" certify --threshold 0 --family continuous
}

@test "continuous: an unstated scale comes from the machine's labels, and is noted" {
	pairs '10|11' '30|31.5' '20|200'
	wrong 2 3 --family continuous
	holds 'says("from 10 to 30")' '.wrong_if | contains("more than 1 from")'
	pairs '0.25|0.26'
	wrong 1 1
	holds 'says("use --family continuous")'
}

@test "continuous: several answers resolve to their median" {
	printf '%s\n' id,label,confidence a,0.3,1 b,0.9,1 >predictions.csv
	printf '%s\n' id,label a,0.2 a,0.4 b,0.1 b,0.2 b,0.9 >sample.csv
	wrong 1 2 --family continuous --min-value 0 --max-value 1
	same "$(final_labels)" '[0.3,0.2]'
}

@test "continuous: scores with a decimal comma are exported as numbers" {
	printf '%s\n' 'id;label;confidence' 'a;0,5;0,9' 'b;1,125;0,9' >predictions.csv
	printf '%s\n' 'id;label' 'a;1,375' >sample.csv
	wrong 1 1 --family continuous
	same "$(final_labels)" '[1.375,1.125]'
	same "$(lt-calibrate --labels sample.csv --family continuous --apply predictions.csv | cut -d, -f2 | paste -sd' ')" "label 0.5 1.125"
	lt-split sample.csv -o split.csv
	lt-sample -n 2 --answers sample.csv predictions.csv 2>stderr | grep -v ^b, >filled.csv
	for labels in split.csv filled.csv; do
		contains "$(lt-export --result result.jsonl --labels "$labels" predictions.csv)" a,default,1.375,human
	done
}

@test "multilabel: the loss is one less Jaccard, in any order of members" {
	pairs '["a","b"]|["B", "a"]' '["a","b"]|["a"]' '["a","b"]|["a","c"]' '["c"]|c'
	wrong 2 4
	holds '.scheme.family == "multilabel"'
	same "$(final_labels)" '[["a","b"],["a"],["a","c"],["c"]]'
	wrong 1 4 --family multilabel --tolerance 0.5
	pairs '["a","b"]|a, b'
	refused "sample.csv:2: expected a set of labels" certify --threshold 0
}

@test "multilabel: [] is an answer, and a blank is none" {
	pairs '[]|[]' '[]|' '|[]' '["a"]|[]'
	wrong 2 3
	holds 'says("gap at 2")' '.labels_used == 3'
	same "$(final_labels)" '[[],null,[],[]]'
}

@test "options that do not fit the labels are refused" {
	pairs 'a|a'
	refused "needs labels that are numbers" certify --error 0.1 --family continuous
	refused "needs labels that are JSON arrays" certify --error 0.1 --family multilabel
	refused "--tolerance needs labels with a distance" certify --error 0.1 --tolerance 0.1
	refused "would count every label as right" certify --error 0.1 --family ordinal --tolerance 1
	refused "give both" certify --error 0.1 --family continuous --min-value 0
	pairs '["a"]|["a"]'
	refused "--per-class needs nominal or ordinal" certify --error 0.1 --per-class
	pairs '[{"x":1}]|[]'
	refused "JSON structures that cannot be scored" certify --error 0.1
}
