#!/usr/bin/env bats
# Whole studies on the public corpora, in which the published answers stand in for people's.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules.bash sets $said
load study-rules

# take CORPUS: people.csv has its answers, and truth.csv the last of each item.
take() {
	need_data
	gzip -dc "$DATA/$1/humans.csv.gz" >people.csv
	cut -d, -f1,3 people.csv >truth.csv
	gzip -dc "$DATA/$1/predictions.csv.gz" >predictions.csv
}

# play [PROGRAM]: to the end. Each step says what to do next, and leaves the study at rest.
play() {
	for _ in {1..12}; do
		speaks 0 run
		contains "$said" 'What to do next'
		at_rest
		[[ $said == *"Have people answer"* ]] || break
		answer "$@"
	done
	contains "$said" 'Every item has its final label'
	same "$(gzip -dc s/out/labels.csv.gz | awk -F, '$3 == ""' | wc -l)" 0
	same "$(gzip -dc s/out/labels.csv.gz | cut -d, -f1 | sort)" "$(cut -d, -f1 predictions.csv | sort -u)"
}

# An item's nth row gets its nth published answer, under that person's name, or none if there are no more.
IN_TURN='while ((getline line <"people.csv") > 0) { split(line, cell_of, ","); n = ++count[cell_of[1]]
		name[cell_of[1], n] = cell_of[2]; gave[cell_of[1], n] = cell_of[3] }
	who = name[id, nth]; label = gave[id, nth]'

# The export's accepted labels are those that the result counts, and are wrong no more often than it claims.
claim_is_true() {
	local accepted wrong
	read -r accepted wrong < <(gzip -dc s/out/labels.csv.gz | awk -F, 'NR == FNR { truth[$1] = $2; next }
		$5 == "accepted" { accepted++; wrong += $3 != truth[$1] } END { print accepted, wrong }' truth.csv -)
	holds '.status == "met"' "(.metrics.delivered_by_source | add) == $accepted" "$wrong <= .error * $accepted"
}

@test "imdb: a pooled study from init to the last label" {
	take imdb
	lt-study init s --predictions predictions.csv --error 0.05 --seed 7 >/dev/null
	configure 's/^\( *\)dev_fraction: 0.*/&\n\1round_size: 25000/'
	play
	claim_is_true
	# 0.6 * 25000^(2/3) * 0.05^(-1/3) = 1392.48
	holds '.method == "pooled"' '.study.planned_size == 1392' '.audits | .status == "holds" and .audits > 0'
	spent 348:0.005 "$(called_for):0.925"
}

@test "snli: a cascade with a dev split, an estimate and a budget" {
	take snli
	SOURCES='{id: bert-base-uncased, predictions_file: ../predictions.csv}, {id: roberta-base, predictions_file: ../predictions.csv}' \
		study 'round_size: 10000' '{kind: selective_risk, error: 0.05}, {kind: ppi}, {kind: budget_first, human_labels: 1000}' \
		'cascade: [bert-base-uncased, roberta-base]'
	play
	claim_is_true
	holds '.method == "split"' '$all | map(.status) == ["met", "met", "met"]' '$all[1].provisional == false'
}

@test "multipico-irony: several people to an item, and distances by group" {
	take multipico-irony
	SOURCES='{id: roberta, predictions_file: ../predictions.csv}' study 'dev_fraction: 0, round_size: 4000, distribution_k: 3' \
		'{id: spread, kind: distributional, groups_by: gender}, {id: close, kind: distributional, max_distance: 0.1}' \
		"annotators_file: $DATA/multipico-irony/annotators.csv"
	play "$IN_TURN"
	holds '$all | map(.status) == ["met", "infeasible"]' '.metrics.groups | map(.group) | contains(["female", "male"])'
	same "$(exported)" human=3756
}

@test "framing: a model that the paper finds no worse than a person is met" {
	long_form
	take alttest/framing
	SOURCES='{id: gpt-4o, predictions_file: ../predictions.csv}' \
		study 'dev_fraction: 0, round_size: 3000' '{kind: no_worse_than_human, epsilon: 0.15}'
	play "$IN_TURN"
	holds '.status == "met"' '.metrics.passed'
}
