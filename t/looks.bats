#!/usr/bin/env bats
# The rules for looks in labeltest-methods(7), played through a study. Every level is worked out from that text.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules.bash sets $said
load study-rules

SPLIT='sample_size: 160, audit_rate: 0'
POOLED='dev_fraction: 0, sample_size: 400, audit_rate: 0'
# Dev finds no fault, so the test runs; cert finds one in five, so it fails.
CERT_FAILS='if (half == "cert" && ++cert % 5 == 0) label = "no"'

# first_look HUMANS [PROGRAM]: a study of a machine that is sure and right, once its first round is answered.
first_look() {
	[ -f predictions.csv ] || flat
	study "$1"
	advance
	answer "${2:-}"
	advance
}

# spoil COUNT: so many more agreements of cert become errors.
spoil() {
	rewrite 'half != "dev" && label == "yes" && spoilt++ < '"$1"' { label = "no" }'
}

@test "1: looks add up across prompts, versions and edits to the contract" {
	first_look "$SPLIT"
	stands 1 'term(1)' '.status == "met"'
	edit predictions.csv '$1 == "i5" { $3 = 0.5 }'
	test_now
	stands 2 'term(2)'
	configure 's/id: m,/id: m, version: v2,/'
	test_now
	stands 3 'term(3)'
	configure 's/error: 0.1/error: 0.2/'
	advance
	stands 4 'term(4)' '.error == 0.2' '.status == "met"'
	spent '160:term(1)' '160:term(2)' '160:term(3)' '160:term(4)'
}

@test "1: going back to an earlier cascade is a new look" {
	flat
	two_sources
	SOURCES='{id: small, predictions_file: ../predictions.csv}, {id: large, predictions_file: ../predictions.csv}' \
		study "$SPLIT" "$RISK" 'cascade: [small]'
	advance
	finish
	configure 's/^cascade.*/cascade: [large]/'
	test_now
	stands 2 'term(2)' '.cascade == ["large"]'
	configure 's/^cascade.*/cascade: [small]/'
	advance
	holds '.status == "stale"' 'says("The cascade has changed")'
	test_now
	stands 3 'term(3)' '.cascade == ["small"]' '.status == "met"'
	spent '160:term(1)' '160:term(2)' '160:term(3)'
}

@test "1: a new id takes over the looks of one that vanished" {
	first_look "$SPLIT"
	configure 's/id: a,/id: b,/'
	test_now
	stands 1 'term(1)' '.contract == "b"'
	study "$SPLIT" '{id: shares, kind: ppi}'
	advance
	study "$SPLIT" '{id: c, kind: selective_risk, error: 0.15}'
	advance
	stands 2 'term(2)' '.contract == "c"'
	spent '160:term(1)' '160:term(2)'
}

@test "1: a contract that joins another starts its own looks, and the other goes on" {
	long_form
	first_look "$SPLIT"
	study "$SPLIT" "$RISK, {id: b, kind: selective_risk, error: 0.2, confidence: 0.95}"
	advance
	stands 2 'term(2)' '$all[1].look == 1' '$all[1].alpha | near(0.05 * 0.607927101854)'
}

@test "2: the same labels and predictions return the stored result" {
	first_look "$SPLIT"
	cp predictions.csv first.csv
	reversed first.csv >predictions.csv
	test_now --retest
	stands 1 'term(1)'
	edit predictions.csv '$1 == "i5" { $3 = 0.5 }'
	test_now
	cp first.csv predictions.csv
	test_now
	stands 1 'term(1)' '.status == "met"'
	spent '160:term(1)' '160:term(2)'
}

@test "2: a test that could not run spends nothing" {
	flat
	study "$SPLIT"
	test_now
	answer 'if (draw > 20) label = ""'
	test_now
	holds '.look == null' '.alpha == 0' '.status == "insufficient"'
	spent
	spoil 1
	advance
	lt-study verify s
	answer
	advance
	spent '160:term(1)'
}

@test "3: certify tests new cert labels at once, where the planner would wait" {
	first_look "$SPLIT" "$CERT_FAILS"
	answer 'if (draw > 170) label = ""'
	advance
	stands 1 'term(1)'
	test_now
	stands 2 'term(2)'
	test_now
	spent '160:term(1)' '170:term(2)'
}

@test "3: if only dev changed, the result stands with a note, and --retest takes the next look" {
	corpus
	first_look 'sample_size: 400, audit_rate: 0'
	stands 1 'term(1)' '.status == "met"'
	rewrite 'half == "dev" && substr(id, 2) + 0 > 1700 && n++ < 3 { label = "owl" }'
	test_now
	stands 1 'term(1)' '.status == "met"' 'says("Dev now picks another rule")'
	contains "$said" 'lt-study certify --retest'
	test_now --retest
	stands 2 'term(2)' 'says("Dev now picks another rule") | not'
	test_now --retest
	spent '400:term(1)' '400:term(2)'
}

@test "4: the planner retests an unmet contract once its labels have grown by a quarter" {
	first_look "$SPLIT" "$CERT_FAILS"
	stands 1 'term(1)' '.status != "met"'
	answer 'if (draw > 199) label = ""'
	advance
	spent '160:term(1)'
	answer 'if (draw > 200) label = ""'
	advance
	spent '160:term(1)' '200:term(2)'
}

@test "4: the planner leaves a met contract met, and re-estimates at each quarter and at the end" {
	flat
	study 'sample_size: 240, audit_rate: 0' "$RISK, {id: shares, kind: ppi}"
	advance
	local upto used=()
	for upto in 20 29 30 160 199 200 230 240; do
		answer "if (draw > $upto) label = \"\""
		advance
		[ "$upto" = 240 ] || contains "$said" 'provisional until the planned 240 draws'
		used+=("$(jq -s '.[1].labels_used' "$RESULT")")
	done
	same "${used[*]}" '20 20 30 160 160 200 200 240'
	spent '160:term(1)'
	lacks "$said" provisional
	holds '$all[1].provisional == false' '$all[1].look == null'
}

@test "3: dev takes even an edit toward the machine, since it only chooses the rule" {
	first_look "$SPLIT" 'if (half == "dev") label = "no"'
	spent
	rewrite 'round == 1 && half == "dev" { label = truth }'
	test_now
	stands 1 'term(1)' '.status == "met"'
}

@test "4: the planner waits for a long opening round, and a look inside it has a quarter of its share" {
	flat
	study 'sample_size: 400, audit_rate: 0'
	advance
	answer 'if (draw > 300) label = ""'
	advance
	spent
	test_now
	stands 1 'term(1) / 4' '.status == "met"'
}

@test "5: an edit that adds errors waits for a quarter more labels, and the labels stay accepted" {
	flat
	study 'sample_size: 240, audit_rate: 0'
	advance
	answer 'if (draw > 160) label = ""'
	advance
	answer 'if (draw > 180) label = ""'
	spoil 1
	advance
	stands 1 'term(1)' '.status == "met"' 'says("edited answers have added errors")'
	contains "$(exported)" accepted=
	contains "$said" 'edited answers have added errors'
	answer 'if (draw > 224) label = ""'
	advance
	spent '160:term(1)'
	answer 'if (draw > 225) label = ""'
	advance
	stands 2 'term(2)' 'says("edited answers") | not'
	spent '160:term(1)' '225:term(2)'
}

@test "5: with no more labels coming an edit is tested at once, and edited back the old result returns" {
	first_look "$SPLIT"
	spoil 20
	advance
	stands 2 'term(2)' '.status != "met"'
	lacks "$(exported)" accepted
	rewrite 'round == 1 { label = truth }'
	advance
	stands 1 'term(1)' '.status == "met"'
	spent '160:term(1)' '160:term(2)'
}

@test "5: certify tests an edit at the next look" {
	long_form
	flat
	study 'sample_size: 240, audit_rate: 0'
	advance
	answer 'if (draw > 160) label = ""'
	advance
	spoil 1
	test_now
	spent '160:term(1)' '160:term(2)'
}

@test "5: an edit that adds no error leaves the result and its look" {
	first_look "$SPLIT" 'if (half == "cert" && !once++) label = "no"'
	rewrite 'label == "no" { label = "maybe" }'
	test_now
	stands 1 'term(1)' '.status == "met"' 'says("None of its tests sees more errors")'
	spent '160:term(1)'
	at_rest
}

@test "6: an error that is edited into agreement is exported, and later tests keep the blind answer" {
	first_look "$SPLIT" "$CERT_FAILS"
	local errors id
	errors=$(grep -c ',no,' "$(round_file 1)")
	id=$(grep -m1 ',no,' "$(round_file 1)" | cut -d, -f1)
	rewrite 'label == "no" { label = "yes" }'
	test_now
	same "$(exported_as "$id")" 'yes human'
	stands 1 'term(1)' '.status != "met"'
	answer 'if (draw > 200) label = ""'
	advance
	stands 2 'term(2)' ".metrics.curve[-1].errors == $errors"
}

@test "the ladder: a contract that never passes takes its five rungs" {
	first_look "$POOLED" 'if (draw % 5 == 0) label = "no"'
	finish 'if (draw % 5 == 0) label = "no"'
	spent 100:0.04 200:0.08 400:0.72 800:0.04 1600:0.02
	same "$(rounds)" 'draw=100 draw=100 draw=200 draw=400 draw=800 people=400'
	holds '.status == "infeasible"'
}

@test "the ladder: a look uses exactly its draws, however many are answered" {
	long_form
	flat
	study "$POOLED" "$RISK, {id: shares, kind: ppi}"
	advance
	answer 'if (draw % 5 == 0) label = "no"; if (draw > 250) label = ""'
	advance
	spent 100:0.04 200:0.08
	stands 2 0.08 '.labels_used == 200' '.metrics.curve[-1].errors == 40'
}

@test "the ladder: other looks share the tenth that is left, and the rungs keep their levels" {
	first_look "$POOLED" 'if (draw % 5 == 0) label = "no"'
	answer 'if (draw > 150) label = ""'
	test_now
	configure 's/error: 0.1/error: 0.09/'
	advance
	answer
	advance
	spent 100:0.04 '150:0.1 * term(1)' '150:0.1 * term(2)' 200:0.08
}

@test "the ladder: it stops at a rule that leaves fewer items than were sampled" {
	long_form
	first_look "$POOLED"
	stands 1 0.04 '.status == "met"' '.metrics.coverage == 1'
	same "$(rounds)" draw=100
}

@test "the ladder: the most lenient rule of any look is kept" {
	long_form
	corpus
	first_look 'dev_fraction: 0, sample_size: 600, audit_rate: 0'
	stands 1 0.04 '.status == "met"'
	finish 'if (draw) label = "owl"'
	stands 1 0.04 '.status == "met"'
	spent 150:0.04 300:0.08
}

@test "the ladder: a rung that is too small to pass is not taken" {
	long_form
	# ln(0.004) / ln(0.9) = 52.4 labels are the fewest that pass at the first rung, and 45.8 at the second.
	first_look 'dev_fraction: 0, sample_size: 200, audit_rate: 0'
	spent 100:0.08
}

@test "the ladder: the planned size follows the corpus, the target and the budget" {
	long_form
	planned() {
		rm -rf s
		flat "$1"
		study 'dev_fraction: 0' "${@:2}"
		advance
		jq .study.planned_size "$RESULT"
	}
	# 0.6 * 8000^(2/3) * 0.125^(-1/3) = 0.6 * 400 * 2, and with 0.05, 651.5.
	near "$(planned 8000 '{kind: selective_risk, error: 0.125}')" 480 1
	near "$(planned 8000 '{kind: ppi}')" 651.5 0.5
	same "$(planned 8000 '{kind: selective_risk, error: 0.005}')" 2400
	same "$(planned 100)" 50
	same "$(planned 8000 "$RISK" 'budgets: {human_labels: 300}')" 300
}

@test "the ladder: verdicts on people and on distances climb it too" {
	flat
	local humans='dev_fraction: 0, sample_size: 160, annotators: [x, y, z]'
	study "$humans" '{kind: no_worse_than_human}'
	advance
	finish 'if (draw && draw % 2) label = "no"'
	spent 40:0.04 80:0.08 160:0.72
	rm -r s
	study "$humans" '{kind: distributional, max_distance: 0.2}'
	advance
	answer 'if (draw % 5 == 0) label = "no"'
	advance
	spent 40:0.04 80:0.08 160:0.72
}
