#!/usr/bin/env bats
# A study after its test: audits, new items, changed predictions, and the alarms of run --quiet.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules.bash sets $said
load study-rules

POOLED='dev_fraction: 0, sample_size: 400'
SPLIT='sample_size: 160'

# certified HUMANS [CONTRACTS [LINE...]]: a study whose first look has passed, by default on a machine that is sure and right.
certified() {
	[ -f predictions.csv ] || flat
	study "$@"
	advance
	answer
	advance
	holds '.status == "met"' '.look == 1'
}

# gain FIRST LAST [CONFIDENCE]: new items.
gain() {
	seq "$1" "$2" | sed "s/.*/n&,yes,${3:-1}/" >>predictions.csv
	seq "$1" "$2" | sed 's/.*/n&,yes/' >>truth.csv
}

change_a_prediction() {
	edit predictions.csv '$1 == "i5" { $2 = "no" }'
}

@test "a share of the accepted items is audited once, and audits do not widen the bound" {
	certified "$POOLED"
	local audits
	audits=$(asked 2 | wc -l)
	# Binomial: 2% of 1,900 is 38, with a standard deviation of 6.1.
	near "$audits" 38 24
	finish
	same "$(rounds)" "draw=100 audit=$audits"
	holds ".audits | [.status, .audits, .errors] == [\"holds\", $audits, 0]" '.metrics.error_bound == 0.1' \
		".metrics.delivered_by_source.m == 1900 - $audits"
	speaks 0 run --quiet
	same "$said" ''
}

@test "a round has at most 100 audits" {
	long_form
	certified "$POOLED, audit_rate: 0.5"
	finish
	same "$(rounds)" 'draw=100 audit=100'
}

@test "wrong audits end in violated, and only a test on fresh draws recovers" {
	certified "$POOLED"
	answer 'label = "no"'
	speaks 1 run --quiet
	contains "$said" 'is violated'
	holds '.status == "violated"' '.study.sample == 2'
	lacks "$(exported)" accepted
	at_rest
	# Neither taking the answers back, nor another name or target, undoes it.
	rewrite 'round == 2 { label = "yes" }'
	configure 's/id: a,/id: b,/; s/error: 0.1/error: 0.15/'
	test_now
	holds '.status == "violated"'
	same "$(asked 3 | grep -cxFf <(asked 1; asked 2))" 0
	answer
	advance
	stands 2 '0.1 * term(1)' '.status == "met"' '.audits.audits == 0'
	contains "$(exported)" accepted=
	at_rest
}

@test "with a dev split, recovery takes the next look, and a failed one stays violated" {
	long_form
	certified "$SPLIT"
	answer 'label = "no"'
	advance
	answer 'if (half == "cert" && ++cert % 12 == 0) label = "no"'
	advance
	stands 2 'term(2)' '.status == "violated"' 'says("The last did not")'
	finish
	holds '.status == "met"'
}

@test "new items are accepted as monitored, audited, and kept apart" {
	certified "$POOLED, audit_rate: 0.1"
	finish
	local tested
	tested=$(jq .study.items.accepted "$RESULT")
	gain 1 300
	gain 301 310 0.5
	advance
	stands 1 0.04 '.status == "met"' ".metrics.delivered_by_source.m == $tested"
	same "$(exported)" "accepted=$tested human=$((2000 - tested)) monitored=300 pending=10"
	same "$(asked 3 | cut -c1 | uniq)" n
	contains "$(cat s/out/certificate.md)" 'No bound covers them'
	finish
	holds ".audits.audits == $(asked 2 | wc -l) + $(asked 3 | wc -l) - 10"
	lacks "$(exported)" pending
}

@test "a pilot with no rule says that a new study would sample the items that it has gained" {
	flat 100
	study 'dev_fraction: 0'
	advance
	gain 1 100
	advance
	lacks "$said" 'A new study'
	gain 101 500
	advance
	contains "$said" 'is from 100 items, and has no rule. The 500 pending items that came later'
}

@test "new items that drift end in violated, and the fresh draws are from all items" {
	long_form
	certified "$POOLED, audit_rate: 0.05"
	finish
	gain 1 1000
	advance
	answer 'label = "no"'
	advance
	holds '.status == "violated"'
	same "$(asked 4 | cut -c1 | sort -u | paste -sd' ')" 'i n'
	answer
	advance
	holds '.status == "met"' '.predictions.items == 3000' '.study.items.monitored == 0'
}

@test "a changed prediction, version or scheme is stale, asks for nothing, and can be taken back" {
	certified "$SPLIT, audit_rate: 0"
	cp s/study.yaml first.yaml
	cp predictions.csv first.csv
	for change in change_a_prediction 'configure s/id:.m,/&version:\x20v2,/' 'configure s/radio/&,labels:\x20[yes,no]/'; do
		set -f
		$change
		set +f
		speaks 1 run --quiet
		contains "$said" 'is stale'
		contains "$said" 'lt-study certify'
		same "$(exported)|$(rounds)" 'human=160 pending_recert=1840|draw=160'
		cp first.yaml s/study.yaml
		cp first.csv predictions.csv
		speaks 0 run --quiet
		same "$(exported)" 'accepted=1840 human=160'
	done
	spent '160:term(1)'
}

@test "an estimate follows a change of groups" {
	long_form
	flat
	sed -i '1s/$/,site/; 1!s/$/,here/' predictions.csv
	certified "$SPLIT, audit_rate: 0" "$RISK, {kind: ppi, by: site}"
	edit predictions.csv 'NR % 2 { $4 = "there" }'
	advance
	holds '$all[1].metrics.estimates | any(.group == "there")'
}

@test "pooled predictions that change after answers were read take fresh draws" {
	certified "$POOLED, audit_rate: 0"
	change_a_prediction
	test_now
	holds '.status == "stale"' 'says("fresh draws")'
	same "$(exported)" 'human=100 pending_recert=1900'
	same "$(asked 2 | grep -cxFf <(asked 1))" 0
	finish
	# 400 of the 1,900 items that are left take 400 * 2000 / 1900 draws.
	spent 100:0.04 '422:0.1 * term(1)'
	holds '.status == "met"'
}

@test "predictions that go back before the fresh draws are tested cost nothing" {
	certified "$POOLED, audit_rate: 0"
	cp predictions.csv first.csv
	change_a_prediction
	advance
	cp first.csv predictions.csv
	advance
	stands 1 0.04 '.status == "met"'
	lacks "$said" 'Have people answer'
}

@test "audits that are answered while other predictions are tried count once the old ones are back" {
	certified "$POOLED"
	cp predictions.csv first.csv
	change_a_prediction
	advance
	answer 'label = round == 2 ? "no" : ""'
	advance
	cp first.csv predictions.csv
	advance
	holds '.status == "violated"' '.audits.errors > 0'
}

@test "predictions that change before any answer keep their draws" {
	long_form
	flat
	study "$POOLED, audit_rate: 0"
	advance
	change_a_prediction
	advance
	answer
	advance
	spent 100:0.04
}

@test "a contract that had not passed has no labels to call pending_recert" {
	long_form
	flat
	study "$POOLED"
	advance
	answer 'if (draw % 5 == 0) label = "no"'
	advance
	change_a_prediction
	advance
	holds '.status == "stale"' 'says("pending_recert") | not'
}

@test "when too few items are left to test the new predictions, they go to people" {
	long_form
	certified "$POOLED, audit_rate: 0"
	edit predictions.csv '{ $3 = 0.9 }'
	sed 1970q truth.csv >s/labels/most.csv
	advance
	finish
	spent 100:0.04
	same "$(exported)" human=2000
	holds '.status != "stale"'
}

@test "new predictions leave nothing stale once people have labelled every item" {
	flat 500
	certified "$POOLED, audit_rate: 0"
	cp truth.csv s/labels
	change_a_prediction
	advance
	holds '.status != "stale"' 'says("People have labelled every item")'
	at_rest
}

@test "a violated study verifies after its predictions change" {
	certified "$POOLED"
	answer 'label = "no"'
	advance
	answer 'if (draw > 5) label = ""'
	change_a_prediction
	advance
	holds '.status == "violated"' '.study.sample == 3'
	at_rest
}

# The machine is wrong on 2 items in 5, and is then made right on dev alone: about 80% of the sample.
@test "a machine that is tuned on dev is estimated and compared on cert alone" {
	flat
	edit predictions.csv 'NR > 1 && NR % 5 < 2 { $2 = "no" }'
	study "$SPLIT, annotators: [x, y, z]" '{kind: ppi, estimand: accuracy}, {kind: distributional, max_distance: 0.33}'
	advance
	answer
	advance
	holds '.labels_used == 160'
	grep ',dev,' "$(round_file 1)" | cut -d, -f1 | uniq >dev
	awk -F, -v OFS=, 'NR == FNR { dev[$1]; next } $1 in dev { $2 = "yes" } 1' dev predictions.csv >tuned.csv
	mv tuned.csv predictions.csv
	test_now
	holds ".labels_used == 160 - $(wc -l <dev)" '.metrics.estimates[0] | .lower < 0.65' \
		'$all[1].status != "met"' '$all | all(.notes | any(contains("cert draws alone")))'
	lacks "$said" skipped
	at_rest
	configure 's/id: m,/& untuned: true,/'
	advance
	holds '.labels_used == 160'
	at_rest
}

@test "a source that is declared untuned reuses the answers, and the certificate quotes that" {
	SOURCES='{id: m, predictions_file: ../predictions.csv, untuned: true}' certified "$POOLED, audit_rate: 0"
	change_a_prediction
	advance
	holds '.status == "stale"'
	test_now
	spent 100:0.04 '100:0.1 * term(1)'
	same "$(rounds)" draw=100
	contains "$(cat s/out/certificate.md)" 'untuned: true'
}

@test "a corpus that loses items is stale until they are back, or fresh draws pass" {
	certified "$SPLIT, audit_rate: 0"
	cp predictions.csv first.csv
	edit predictions.csv 'NR > 1501 { next }'
	speaks 1 run --quiet
	holds '.status == "stale"'
	lacks "$(exported)" accepted
	cp first.csv predictions.csv
	advance
	stands 1 'term(1)' '.status == "met"'
	edit predictions.csv 'NR > 1501 { next }'
	advance
	finish
	stands 2 'term(2)' '.status == "met"' '.predictions.items == 1500'
}

@test "run --quiet is silent while labels are awaited, and speaks each time that a contract is infeasible" {
	flat
	study "$POOLED"
	speaks 0 run --quiet
	same "$said" ''
	answer 'if (draw % 2) label = "no"'
	for _ in 1 2; do
		speaks 1 run --quiet
		contains "$said" 'is infeasible'
	done
}

@test "run --quiet speaks once audits have gone unanswered for 14 days" {
	export SOURCE_DATE_EPOCH=1800000000
	certified "$POOLED"
	SOURCE_DATE_EPOCH=$((1800000000 + 14 * 86400 - 1))
	speaks 0 run --quiet
	SOURCE_DATE_EPOCH=$((1800000000 + 14 * 86400))
	speaks 1 run --quiet
	contains "$said" 'Audits in s/requests/round-002.csv have gone unanswered for 14 days'
	answer
	speaks 0 run --quiet
}

@test "run --quiet speaks when new items are accepted at under half the tested rate" {
	certified "$POOLED, audit_rate: 0"
	gain 1 50
	gain 51 100 0.5
	speaks 0 run --quiet
	gain 101 101 0.5
	speaks 1 run --quiet
	contains "$said" 'of the 101 new items'
}
