#!/usr/bin/env bats
# The examples do what examples/README.md says, outside the checkout. The truth is what their generators wrote.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

RESULT=out/study/out/results.jsonl

# enter FOLDER: a copy of one example, with what it shares. Beside the system's, only our programs are on PATH.
enter() {
	unset MAKEFLAGS MAKELEVEL
	(cd "$ROOT/examples" && tar -c --exclude=out .) | tar -x
	cd "$1" || return
}

# result CONTRACT FILTER: the filter's value for that contract's result. It fails on false or null.
result() {
	jq -er --arg id "$1" "select(.contract == \$id) | $2" "$RESULT"
}

# covers CONTRACT LABEL SHARE
covers() {
	result "$1" ".metrics.estimates[] | select(.label == \"$2\") | .lower <= $3 and $3 <= .upper"
}

# keeps SCHEMA FEWEST: the export accepts at least that many machine labels, and at most a tenth of them are wrong.
keeps() {
	gzip -dc out/study/out/labels.csv.gz | awk -v schema="$1" -v fewest="$2" '
		NR == FNR { truth[$1, $2] = $4; next }
		$2 == schema && $5 == "accepted" { accepted++; wrong += $3 != truth[$1, $2] }
		END { exit !(accepted >= fewest && wrong <= 0.1 * accepted) }' FS='\t' out/answers.tsv FS=, -
}

# for_most_seeds OUTCOME...: runs the example for seeds from 1 up. Each outcome, a function, must hold for three
# seeds of five, or for 80% of 200 with LT_SIM=full. One that holds 95% of the time fails the first once in 860.
for_most_seeds() {
	local seeds=5 fewest=3 seed outcome
	local -A held
	[ "${LT_SIM:-}" != full ] || seeds=200 fewest=160
	for seed in $(seq "$seeds"); do
		make SEED="$seed" >printed
		for outcome; do
			! "$outcome" >/dev/null || held[$outcome]+=x
		done
	done
	for outcome; do
		echo "# $outcome: ${#held[$outcome]} of $seeds seeds" >&3
	done
	for outcome; do
		[ "${#held[$outcome]}" -ge "$fewest" ]
	done
	contains "$(cat printed)" "Label certificate"
	contains "$(cat printed)" "The data are synthetic."
}

accuracy_is_met() {
	result accuracy '.status == "met" and .labels_used >= 40 and .labels_used <= 250' && keeps sentiment 100
}

true_shares_are_covered() {
	local label
	for label in negative neutral positive; do
		covers shares "$label" "$(grep -c "$label\$" out/answers.tsv) / 481" || return
	done
}

@test "sentiment: the labels are certified, and the intervals cover the true shares" {
	enter sentiment
	for_most_seeds accuracy_is_met true_shares_are_covered
	holds '.items == 481'
}

presence_is_met() {
	result presence '.status == "met"' && keeps presence 20
}

boxes_are_not_met() {
	result boxes '.status == "insufficient" or .status == "infeasible"' &&
		! zgrep ",boxes,.*,accepted," out/study/out/labels.csv.gz
}

a_third_of_the_boxes_are_wrong() {
	result boxes '.metrics.curve[-1] | .errors / .n | . > 0.23 and . < 0.43'
}

@test "images: presence is certified, and the boxes are not" {
	enter images
	for_most_seeds presence_is_met boxes_are_not_met a_third_of_the_boxes_are_wrong
	holds '.items == 128'
}

verdicts_are_infeasible() {
	result verdicts '.status == "infeasible"'
}

the_judge_is_tested_and_cannot_stand_in() {
	result stand-in '.status == "insufficient" and (.metrics.annotators | length) == 3'
}

the_rate_is_corrected() {
	result success-rate '.metrics.estimates[] | select(.label == "success")
		| (.machine_only * 100 | round) == 76 and .estimate < 0.68 and .upper < 0.76' &&
		covers success-rate success '173 / 288'
}

@test "traces: the judge fails both tests, and its rate is corrected" {
	enter traces
	for_most_seeds verdicts_are_infeasible the_judge_is_tested_and_cannot_stand_in the_rate_is_corrected
	holds '.items == 288'
}
