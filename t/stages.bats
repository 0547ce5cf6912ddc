#!/usr/bin/env bats
# Pooled studies that size themselves, with the levels of labeltest-methods(7). For 2,000 items at an error of 0.1,
# the planned size is 0.6 * 2000^(2/3) * 0.1^(-1/3) = 205, so the pilot has 52 draws and the last look 820.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules.bash sets $said
load study-rules

AUTO='dev_fraction: 0, audit_rate: 0'
A_THIRD_WRONG='if (draw % 3 == 1) label = "no"'
TWO='{id: small, predictions_file: ../predictions.csv}, {id: large, predictions_file: ../predictions.csv}'

# pilot [PROGRAM]: the study, once its first round is answered.
pilot() {
	advance
	answer "$@"
	advance
}

# follows_rule: export_follows_rule, for a study in which every request is answered.
follows_rule() {
	cp "$RESULT" result.jsonl
	gzip -dc s/out/labels.csv.gz >export.csv
	awk -F, -v OFS=, 'FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		FNR > 1 || NR == 1 { print $1, $at["label"], $at["draw"] }' s/requests/*.csv >sample.csv
	export_follows_rule
}

@test "a study takes a pilot and one main look, and plays to the last label" {
	corpus
	study 'dev_fraction: 0'
	pilot 'if (draw == 1) label = "owl"'
	spent 52:0.005
	finish
	contains "$said" 'Every item has its final label'
	spent 52:0.005 "$(called_for):0.925"
	stands 2 0.925 '.status == "met"' '.metrics.thresholds[0] | .upper <= 0.1 and .p <= .level'
	follows_rule
	at_rest
	lt-study verify s
}

@test "a pilot that covers everything ends the study" {
	flat 20000
	study "$AUTO"
	pilot
	# 0.6 * 20000^(2/3) * 0.1^(-1/3) = 952.4
	same "$(rounds)" draw=238
	stands 1 0.005 '.status == "met"' '.metrics.coverage == 1'
}

@test "if nothing passes there is a last look, and the main one has at most three items in ten" {
	flat
	study "$AUTO"
	pilot "$A_THIRD_WRONG"
	finish "$A_THIRD_WRONG"
	spent 52:0.005 600:0.925 820:0.02
	holds '.status == "infeasible"'
	lt-study verify s
}

# A pilot with one error calls for fewer draws than were planned; one that is a third wrong, for 600.
@test "answers that are edited after the pilot count in the main look, and do not change its size" {
	flat
	study "$AUTO"
	pilot 'if (draw == 1) label = "no"'
	local logged
	logged=$(called_for)
	((logged < 205))
	rewrite "round == 1 { $A_THIRD_WRONG }"
	advance
	answer
	advance
	spent 52:0.005 "$logged:0.925"
	stands 2 0.925 '.status != "met"' '.metrics.curve[-1].errors == 18'
}

@test "a budget that could not pay for the largest main look means the ladder" {
	flat
	study "$AUTO" "$RISK" 'budgets: {human_labels: 599}'
	pilot
	spent 103:0.08
	rm -r s
	study "$AUTO" "$RISK" 'budgets: {human_labels: 600}'
	pilot
	spent 52:0.005
}

@test "a budget that is lowered after the pilot does not bring the main look forward" {
	flat
	study "$AUTO, round_size: 200" "$RISK" 'budgets: {human_labels: 2000}'
	pilot "$A_THIRD_WRONG"
	configure 's/human_labels: 2000/human_labels: 300/'
	finish
	spent 52:0.005 '300:0.05 * term(1)'
	configure 's/human_labels: 300/human_labels: 2000/'
	advance
	finish "$A_THIRD_WRONG"
	spent 52:0.005 '300:0.05 * term(1)' 600:0.925 820:0.02
	lt-study verify s
}

@test "a certify between the stages shares a twentieth, and moves nothing" {
	flat
	study "$AUTO"
	pilot "$A_THIRD_WRONG"
	answer 'if (draw > 100) label = ""'
	test_now
	finish "$A_THIRD_WRONG"
	spent 52:0.005 '100:0.05 * term(1)' 600:0.925 820:0.02
}

@test "a sample_size that is set after the start does not bring back the ladder" {
	flat
	study "$AUTO"
	pilot "$A_THIRD_WRONG"
	study "$AUTO, sample_size: 104"
	answer
	lt-study run s
	spent 52:0.005 600:0.925
}

@test "with an estimate, the main look has the planned size that people answer anyway" {
	flat
	study "$AUTO" "$RISK, {id: shares, kind: ppi}"
	pilot 'if (draw == 1) label = "no"'
	same "$(rounds)" draw=205
	spent 52:0.005 205:0.925
	holds '$all[1] | .labels_used == 205 and .provisional == false'
}

@test "a tiny corpus means the ladder" {
	flat 200
	study "$AUTO"
	pilot
	finish
	# At 0.008, 50 draws cannot pass: they miss all of 16 errors in 200 with a chance of 0.0081.
	spent 100:0.72
}

@test "a cascade needs no dev labels, and its export follows its rule" {
	graded_sources
	SOURCES=$TWO study "$AUTO" "$RISK" 'cascade: [small, large]'
	pilot
	finish
	stands 2 0.925 '.method == "pooled" and .status == "met"' '.metrics.delivered_by_source | .small > 0 and .large > 0'
	follows_rule
	lt-study verify s
}

@test "an edit that adds an error in a cascade's cheap tier alone is tested" {
	flat
	two_sources
	# `small` takes the first 800 items, on which `large` is wrong before the edit and after it.
	edit predictions.csv '{ mine = substr($1, 2) + 0 <= 800 }
		$4 == "small" && !mine { $3 = 0.5 } $4 == "large" && mine { $2 = "maybe"; $3 = 0.9 }'
	SOURCES=$TWO study "$AUTO" "$RISK" 'cascade: [small, large]'
	pilot
	finish
	stands 2 0.925 '.metrics.accepted_by_tier == {small: 0.4, large: 0.6}'
	rewrite 'substr(id, 2) + 0 <= 800 && !once++ { label = "no" }'
	advance
	spent 52:0.005 "$(called_for):0.925" "$(called_for):0.05 * term(1)"
	RESULT=s/looks.log holds '$all | map(select(.event == "look"))[-1].tests[0].result.metrics.curve[-1].errors == 1'
}

@test "keeping the source that did best in the pilot takes fresh draws, unless it is declared untuned" {
	graded_sources
	SOURCES=$TWO study "$AUTO" "$RISK" 'cascade: [small, large]'
	pilot
	cp -r s before
	configure 's/\[small, large\]/[large]/'
	advance
	RESULT=s/looks.log holds '$all | map(select(.event == "sample"))[-1] | .sample == 2 and .cause == "changed"'

	rm -r s
	mv before s
	configure 's/\[small, large\]/[large]/; s/id: large,/& untuned: true,/'
	advance
	RESULT=s/looks.log holds '$all | map(select(.event == "sample"))[-1].sample == 1'
}
