#!/usr/bin/env bats
# lt-alttest.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# panel ITEMS LABEL: a machine that says "yes" of 1,000 items, and answers.csv from a, b and c. LABEL is an awk
# expression of the item i and the person p, from 0 to 2.
panel() {
	flat 1000
	awk -v n="$1" 'BEGIN { print "id,label,draw,annotator"
		for (i = 1; i <= n; i++) for (p = 0; p < 3; p++) print "i" i "," ('"$2"') "," i "," substr("abc", p + 1, 1) }' >answers.csv
}

contest() {
	lt-alttest --labels answers.csv "$@" predictions.csv >result.jsonl
}

@test "the paper's 36 results, each with its verdict" {
	need_data
	while IFS=, read -r set metric epsilon; do
		lt-alttest --confidence 0.95 --metric "$metric" --epsilon "$epsilon" --contract "$set" \
			--labels "$DATA/alttest/$set/humans.csv.gz" "$DATA/alttest/$set/predictions.csv.gz"
	done < <(sed 1d "$DATA/alttest/expected.csv" | cut -d, -f1,3,4 | uniq) >result.jsonl
	jq -r '[.contract, .metrics.winning_rate, .metrics.advantage_probability, .metrics.passed, .status == "met"] | join(",")' \
		result.jsonl >ours.csv
	same "$(awk -F, 'NR == FNR { ours[$1] = $0; next }
		split(ours[$1 ":" $2], got) && (got[2] - $6) ^ 2 < 1e-10 && (got[3] - $7) ^ 2 < 1e-10 && got[4] == $8 && got[5] == $8 { n++ }
		END { print n }' ours.csv "$DATA/alttest/expected.csv")" 36
}

@test "a row for each person, with the paper's p-value" {
	# Each person alone says no on 10 items, which the machine wins. All say no on 5, which it loses.
	panel 60 'i <= 5 || i > 30 && i % 3 == p ? "no" : "yes"'
	contest --check
	# scipy.stats.ttest_1samp([1] * 5 + [-1] * 10 + [0] * 45, 0.1, alternative="less")
	holds '.status == "met" and .kind == "no_worse_than_human" and .metric == "accuracy" and .labels_used == 60' \
		'.metrics | .winning_rate == 1 and .passed and (.advantage_probability | near(55 / 60))' \
		'.metrics.annotators | map(.annotator) == ["a", "b", "c"] and all(.items == 60 and .beaten and (.p | near(0.0029540961530302627)))'
	contest --confidence 0.9999
	holds '.status == "insufficient" and .projection.reachable and .projection.labels_needed > 60' 'says("shared items in all")'
}

@test "people whose every item ties with the machine get p-values, and the pass may be chance" {
	panel 30 '"yes"'
	contest --epsilon 0.05
	holds '.metrics.annotators | all(.p == 0 and .padded_p > 0.1)' '.metrics.passed and .status == "insufficient"' \
		'says("could be chance")'
	panel "$(jq .projection.labels_needed result.jsonl)" '"yes"'
	contest --epsilon 0.05 --check
	contest --epsilon 0
	holds '.metrics.annotators | all(.p == 1)' '.status == "insufficient"'
	contest --epsilon 0.002
	holds '.projection.reachable == false' 'says("the corpus has too few")'
	refused "--epsilon must be" contest --epsilon 10
}

@test "a machine that is wrong, or has no answers, loses, and more labels are not asked for" {
	panel 100 '"yes"'
	for label in no ''; do
		edit predictions.csv "{ \$2 = \"$label\" }"
		run -1 contest --check
		holds '.status == "insufficient" and .metrics.advantage_probability == 0' 'says("would not show it")'
		contains "$(lt-cert-report result.jsonl)" "keep the people"
	done
}

@test "too few items, people or names are insufficient, with what is missing" {
	panel 29 '"yes"'
	contest
	holds '.status == "insufficient" and .metrics.winning_rate == null and .projection.labels_needed == 30' 'says("there are 0")'
	panel 50 '"yes"'
	edit answers.csv '$4 == "c" { next }'
	contest
	holds '.status == "insufficient" and .metrics.passed == false' 'says("there are 2")'
	edit answers.csv '{ $2 = "" }'
	contest
	holds '.status == "insufficient" and .labels_used == 0'
	edit answers.csv '{ $2 = "yes"; $4 = "" }'
	contest
	holds '.status == "insufficient"' 'says("needs an annotator column")'
}

@test "skipped draws count against the machine, but not in the paper's figures" {
	for skip in '$2 = ""' next; do
		panel 200 '"yes"'
		edit answers.csv "\$3 <= 40 { $skip }"
		contest
		holds '.status == "insufficient" and .metrics.passed and .metrics.sample.gaps == 40' 'says("40 skipped draws")' \
			'says("would not show it") | not'
	done
}

@test "a recheck in a file of its own replaces no answer, and a further person's answers are noted" {
	panel 100 'i % 2 ? "no" : "yes"'
	contest
	mv result.jsonl before.jsonl
	awk -F, 'NR == 1 || $2 == "no" { print $1 "," (NR > 1 ? "yes" : $2) "," $4 }' answers.csv >recheck.csv
	contest --labels recheck.csv
	cmp before.jsonl result.jsonl
	edit recheck.csv '{ $3 = "d" }'
	contest --labels recheck.csv
	holds '.metrics.people == 4' 'says("On 50 items, answers from outside")'
}

@test "unequal probabilities are never met" {
	panel 100 '"yes"'
	sed -i 1s/draw/pi/ answers.csv
	edit answers.csv '{ $3 = $3 % 2 ? 0.05 : 0.5 }'
	contest
	holds '.status == "insufficient"' 'says("unequal probabilities")'
	contains "$(lt-cert-report result.jsonl)" "draw a uniform sample"
}

@test "each source has a result and a name of its own, unless one is chosen" {
	panel 100 '"yes"'
	edit predictions.csv '{ $2 = "no" }'
	two_sources
	run -1 contest --check --contract judge
	holds '$all | map([.contract, .status, .metrics.sources_tried]) == [["judge:large", "met", 2], ["judge:small", "insufficient", 2]]' \
		'says("2 sources were tried")'
	contest --check --contract judge --source large
	holds '$all | map(.contract) == ["judge"]'
}

@test "the metric decides whether being near counts, and a huge number is no tie" {
	panel 100 'p == 0 ? 1 : p == 1 ? 5 : 9'
	edit predictions.csv '{ $2 = 5.5 }'
	# With 1 and 9 left out, 5.5 is nearer the others than they are; with 5 left out it is not.
	contest --metric neg_rmse
	holds '.metrics.annotators | map(.machine_wins) == [1, 0, 1]' '.status == "met"'
	contest --metric accuracy
	holds '.metrics.annotators | all(.machine_wins == 1 and .annotator_wins == 1)'
	contest --metric neg_loss --family continuous --min-value 0 --max-value 10
	holds '.metrics.annotators | map(.annotator_wins) == [0, 1, 0]'
	edit predictions.csv '{ $2 = "1e200" }'
	contest --family continuous
	holds '.metric == "neg_rmse" and .metrics.advantage_probability == 0'
	refused "needs labels on a scale" contest --metric neg_rmse --family nominal
	refused "the choices are" contest --metric f1
}

@test "sets are scored by their overlap" {
	seq 50 | jq -c '{id: ., label: ["x", "y"]}' >predictions.jsonl
	seq 50 | jq -c '{id: .} + ({annotator: "a", label: ["x"]}, {annotator: "b", label: ["y"]}, {annotator: "c", label: []})' >answers.jsonl
	lt-alttest --labels answers.jsonl predictions.jsonl >result.jsonl
	holds '.metric == "neg_loss" and .status == "met"' '.metrics.annotators | all(.annotator_wins == 0)'
}

@test "the same bytes for any order of rows, and from a stored index" {
	panel 60 '(i + p) % 7 ? "yes" : "no"'
	contest
	reversed answers.csv >other.csv
	reversed predictions.csv | lt-scan | lt-alttest --threads 3 --labels other.csv | cmp - result.jsonl
}
