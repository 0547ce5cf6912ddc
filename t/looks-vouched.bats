#!/usr/bin/env bats
# The rules for looks in labeltest-methods(7), for labels that the user vouches for: --looks with --labels.
# shellcheck disable=SC2016,SC2154,SC2034 # awk and jq expand their own $; bats sets $stderr; helpers read these
load study-rules

RESULT=result.jsonl
LOG=looks.log

look() {
	certify --looks looks.log --error 0.1 "$@"
}

# split_draw N: the columns of sample.csv begin id,label,draw,pi, and the last is split.
split_draw() {
	draw "$1" --seed 7
	lt-split --seed 7 sample.csv -o sample.csv
}

@test "without a log a run is one test at the full level, and says so" {
	flat
	draw 100 --seed 7
	certify --error 0.1
	holds '.alpha | near(0.1)' 'says("not logged")'
}

@test "1 and 2: new labels, terms and names add up, and the same again is the stored result" {
	flat
	draw 10 --seed 7
	look
	holds '.look == null' '.alpha == 0'
	draw 100 --seed 7
	look
	stands 1 'term(1)' 'says("not logged") | not'
	look --retest
	stands 1 'term(1)'
	draw 101 --seed 7
	look
	stands 2 'term(2)'
	look --contract other
	stands 2 'term(2)' '.contract == "other"'
	certify --looks looks.log --error 0.2 --contract third
	stands 3 'term(3)'
	draw 100 --seed 7
	look
	stands 1 'term(1)'
	spent '100:term(1)' '101:term(2)' '101:term(3)'
}

@test "1: each source and cascade is a look, and so is going back" {
	flat
	split_draw 400
	two_sources
	look --source small
	look --cascade small,large
	look --source small
	stands 3 'term(3)' '.status == "met"'
	spent '400:term(1)' '400:term(2)' '400:term(3)'
}

@test "1: labels with no draw numbers are counted too" {
	long_form
	flat
	draw 200 --seed 7
	cut -d, -f1,2 sample.csv >all.csv
	head -101 all.csv >sample.csv
	look
	look
	stands 1 'term(1)' '.labels_used == 100'
	cp all.csv sample.csv
	look
	stands 2 'term(2)' '.labels_used == 200'
}

@test "3: if only dev changed, the result stands with a note, and --retest takes the next look" {
	corpus
	split_draw 400
	look
	edit sample.csv '$NF == "dev" && substr($1, 2) + 0 > 1700 && n++ < 3 { $2 = "owl" }'
	look
	stands 1 'term(1)' 'says("Dev now picks another rule")'
	look --retest
	stands 2 'term(2)'
	look --retest
	spent '400:term(1)' '400:term(2)'
}

@test "5 and 6: an edit is a look if it adds errors, and never takes one away" {
	flat
	draw 200 --seed 7
	edit sample.csv '$3 == 1 { $2 = "no" }'
	look
	edit sample.csv '$3 == 1 { $2 = "maybe" }'
	look
	stands 1 'term(1)' 'says("None of its tests sees more errors")'
	edit sample.csv '$3 == 1 { $2 = "no" } $3 == 2 { $2 = "no" }'
	look
	stands 2 'term(2)' '.metrics.thresholds[0].errors == 2'
	draw 200 --seed 7
	look
	stands 1 'term(1)' '.metrics.thresholds[0].errors == 1'
	draw 250 --seed 7
	look
	stands 3 'term(3)' '.metrics.thresholds[0].errors == 1'
	deliver
	same "$(tally export.csv label)" yes=2000
}

@test "pooled answers cannot test predictions that changed after they were read, unless --untuned" {
	flat
	draw 100 --seed 7
	look
	edit predictions.csv '$1 == "i5" { $3 = 0.5 }'
	run -0 --separate-stderr look
	contains "$stderr" '100 answers were read before the predictions changed'
	holds '.status == "insufficient"' '.look == null'
	draw 250 --seed 7
	look 2>/dev/null
	stands 2 'term(2)' '.status == "met"' '.labels_used == 150'
	deliver
	same "$(tally export.csv status | grep -o 'human=[0-9]*')" human=250
	look --untuned
	stands 3 'term(3)' '.labels_used == 250' 'says("untuned")'
}

@test "lt-alttest and lt-dist spend looks on verdicts, each kind its own, and lt-ppi spends none" {
	flat
	local draws look=0
	for draws in 60 60 90; do
		[ "$draws" = 90 ] && look=2 || look=1
		deal "$draws" --seed 7 --assign x,y,z --overlap 1
		lt-alttest --looks looks.log --labels sample.csv predictions.csv >result.jsonl
		stands "$look" "term($look)"
		lt-dist --max-distance 0.3 --looks looks.log --labels sample.csv predictions.csv >result.jsonl
		stands "$look" "term($look)"
	done
	for program in lt-ppi lt-dist; do
		"$program" --labels sample.csv predictions.csv >unlogged.jsonl
		"$program" --looks looks.log --labels sample.csv predictions.csv >result.jsonl
		holds '.look == null' '.alpha | near(0.1)' '.log.entry > 0' ".metrics == $(jq -c .metrics unlogged.jsonl)"
	done
	same "$(grep -c '"event":"look"' looks.log)" 4
}

@test "lt-alttest keeps the looks of each source" {
	long_form
	flat
	deal 60 --seed 7 --assign x,y,z --overlap 1
	two_sources
	lt-alttest --looks looks.log --labels sample.csv predictions.csv >result.jsonl
	holds '$all | map(.look) == [1, 1]'
	lt-alttest --looks looks.log --epsilon 0.2 --labels sample.csv predictions.csv >result.jsonl
	holds '$all | map(.look) == [2, 2]'
}

@test "--config with --labels tests the config's contracts, and --contract picks one" {
	flat
	draw 100 --seed 7
	study 'dev_fraction: 0' "$RISK, {id: b, kind: selective_risk, error: 0.2}, {id: shares, kind: ppi}"
	local given=(--config s/study.yaml --labels sample.csv)
	lt-certify "${given[@]}" >result.jsonl
	holds '$all | map(.contract) == ["a", "b"]' '.alpha | near(0.1)' '.status == "met"'
	lt-certify "${given[@]}" --looks looks.log --contract b >result.jsonl
	stands 1 'term(1)' '$all | map(.contract) == ["b"]'
	lt-certify "${given[@]}" --looks looks.log >result.jsonl
	stands 1 'term(1)' '$all | map(.contract) == ["a", "b"]'
	lt-ppi "${given[@]}" --looks looks.log >result.jsonl
	holds '.contract == "shares"' '.labels_used == 100'
	same "$(lt-alttest "${given[@]}" --looks looks.log)" ''
	refused "there is no contract 'c'" lt-certify "${given[@]}" --contract c
	spent '100:term(1)'
	same "$(ls s)" $'labels\nstudy.yaml'
}

@test "a study's log and one of vouched labels are not taken for each other" {
	flat
	draw 100 --seed 7
	study 'dev_fraction: 0'
	speaks 0 run
	look
	refused "this is a study's log" lt-certify --error 0.1 --looks s/looks.log --labels sample.csv predictions.csv
	refused "this is not a study's log" lt-certify --config s/study.yaml --looks looks.log
}
