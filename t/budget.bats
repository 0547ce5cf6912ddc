#!/usr/bin/env bats
# lt-budget.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

project() {
	lt-budget --labels sample.csv "$@" predictions.csv >result.jsonl
}

@test "with no labels it gives the best case" {
	flat
	for confidence in 0.9 0.99; do
		lt-budget --confidence $confidence --reward-usd 0.5 predictions.csv >result.jsonl
		holds '.status == "insufficient" and .kind == "budget_first" and .projection.labels_needed == 20' \
			'.metrics.targets | map(.error) == [0.02, 0.05, 0.1, 0.15, 0.2, 0.3] and all(.coverage == null and .planned_size > 0)' \
			".metrics.targets | all(.fewest_labels == ((1 - $confidence | log) / (1 - .error | log) | ceil) and .fewest_usd == .fewest_labels / 2)"
	done
}

@test "it projects from 20 labels on, and not from blank ones" {
	corpus
	draw 19
	run -1 project --human-labels 500 --check
	holds 'says("needs 20 labels, and there are 19")'
	draw 20
	project --human-labels 500 --check
	holds 'says("promises nothing")'
	edit sample.csv '{ $2 = "" }'
	project --human-labels 500
	holds '.status == "insufficient" and .labels_used == 0'
}

@test "the projection is near what a study of that size then gives" {
	corpus 10000
	draw 400
	project --human-labels 1500
	holds '.metrics.sample_size == 1500' '.metrics.targets | map(.coverage) | . == sort'
	read -r coverage width < <(jq -r '.metrics | "\(.targets[1].coverage) \(.widths[0].width)"' result.jsonl)
	draw 1500
	certify --error 0.05
	near "$coverage" "$(jq .metrics.coverage result.jsonl)" 0.1
	near "$width" "$(lt-ppi --labels sample.csv predictions.csv | jq '.metrics.estimates[0] | .upper - .lower')" 0.005
}

@test "a higher confidence buys less" {
	corpus
	draw 200
	project --human-labels 200 --confidence 0.8
	lt-budget --human-labels 200 --confidence 0.99 --labels sample.csv predictions.csv >>result.jsonl
	holds '$all | map(.metrics.targets[1].coverage) | .[0] > .[1]' '$all | map(.metrics.widths[0].width) | .[0] < .[1]'
}

@test "dollars buy answers, and an item costs as many as it has so far" {
	corpus
	deal 100 --assign a,b,c --overlap 1
	project --human-usd 30 --reward-usd 0.1
	holds '.human_labels == 300 and .metrics.sample_size == 100' 'says("cost 3 answers")'
	project --human-usd 0.2 --reward-usd 0.1
	holds '.status == "insufficient"' 'says("pays for at least one item")'
	project --human-labels 100000
	holds '.metrics.sample_size == 2000' 'says("more than the whole corpus")'
	refused "needs --reward-usd" project --human-usd 30
	refused "not both" project --human-usd 30 --human-labels 30
	refused "give the budget" project
}

@test "with a split it reads no cert label" {
	corpus
	draw 300
	lt-split sample.csv -o sample.csv
	project --human-labels 600
	holds ".method == \"split\" and .labels_used == $(grep -c ,dev sample.csv)"
	edit sample.csv '$NF == "cert" { $2 = "cat" }'
	lt-budget --human-labels 600 --labels sample.csv predictions.csv | cmp - result.jsonl
}

@test "--by gives widths for each group, and --per-class needs more labels" {
	corpus
	draw 200
	project --human-labels 200 --by topic
	holds '.metrics.widths | map([.group, .width != null]) | unique == [["rare", false], ["usual", true]]'
	lt-budget --human-labels 200 --per-class --labels sample.csv predictions.csv >>result.jsonl
	holds '$all | map(.metrics.targets[1].coverage) | .[0] > .[1]'
}

@test "scores get the width of their mean, and a machine with no answers certifies nothing" {
	scores
	draw 100
	project --human-labels 400 --family continuous
	holds '.metrics.widths | length == 1 and .[0].width < .[0].human_only_width'
	edit predictions.csv '{ $2 = "" }'
	project --human-labels 400
	holds '.metrics.targets | all(.coverage == 0)'
}

@test "a tie is counted once, and skipped draws are named" {
	corpus
	deal 100 --assign a,b --overlap 1 --overlap-k 2
	edit sample.csv '$3 == 1 && !seen++ { $2 = $2 == "cat" ? "dog" : "cat" } $3 == 2 { $2 = "" }'
	project --human-labels 400
	holds 'says("tied on 1 item,")' 'says("1 skipped draw")'
}

@test "a cascade is projected by either method, but per class only with a split" {
	corpus
	two_sources
	draw 300 --source small
	refused "lt-split" project --human-labels 1000 --cascade small,large --per-class
	project --human-labels 1000 --cascade small,large
	holds '.status == "met" and .metrics.targets[5].coverage > 0.9'
	lt-split sample.csv -o sample.csv
	project --human-labels 1000 --cascade small,large
	holds '.status == "met" and .metrics.targets[5].coverage > 0.9'
}

@test "a pilot with unequal probabilities projects nothing" {
	flat 2000
	awk 'BEGIN { print "id,label,pi"; for (i = 1; i <= 140; i++) print "i" i ",yes," (i <= 100 ? 0.5 : 40 / 1800) }' >sample.csv
	lt-budget --human-labels 500 --labels sample.csv predictions.csv >result.jsonl
	holds '.status == "insufficient"' 'says("needs a uniform pilot")' '.metrics.targets[0].coverage == null'
}
