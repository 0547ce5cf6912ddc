#!/usr/bin/env bats
# The examples do what examples/README.md says, outside the checkout. The truth is what their generators wrote.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

RESULT=out/study/out/results.jsonl

# enter FOLDER: one example, in a copy of them all.
enter() {
	unset MAKEFLAGS MAKELEVEL
	(cd "$ROOT/examples" && tar -c --exclude=out .) | tar -x
	cd "$1" || return
}

# result CONTRACT FILTER: the filter's value for that contract's result. It fails on false or null.
result() {
	jq -es --arg id "$1" ".[] | select(.contract == \$id) | $2" "$RESULT"
}

# covers CONTRACT LABEL SHARE
covers() {
	result "$1" ".metrics.estimates[] | select(.label == \"$2\") | .lower <= $3 and $3 <= .upper"
}

# keeps SCHEMA FEWEST ERROR: the export accepts at least that many machine labels, with at most that share wrong.
keeps() {
	gzip -dc out/study/out/labels.csv.gz | awk -v schema="$1" -v fewest="$2" -v error="$3" '
		NR == FNR { truth[$1, $2] = $4; next }
		$2 == schema && $5 == "accepted" { accepted++; wrong += $3 != truth[$1, $2] }
		END { exit !(accepted >= fewest && wrong <= error * accepted) }' FS='\t' out/answers.tsv FS=, -
}

# for_most_seeds OUTCOME...: runs the example for seeds from 1 up. Each outcome, a function, must hold for three
# seeds of five, or for 80% of 200 with LT_SIM=full. One that holds for 90% of seeds passes the first 99% of the time.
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
	result accuracy '.status == "met" and .labels_used >= 40 and .labels_used <= 250' && keeps sentiment 100 0.1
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
	holds '.predictions.items == 481'
}

presence_is_met() {
	result presence '.status == "met"' && keeps presence 20 0.15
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
	holds '.predictions.items == 128'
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
	holds '.predictions.items == 288'
}

@test "a seed gives the same data under every awk, and another seed other data" {
	enter .
	# data AWK SEED
	data() {
		(cd "$(mktemp -d -p .)" && "$1" -v seed="$2" -f ../random.awk -f "../$example/synthesize.awk" && cat ./*)
	}
	for example in sentiment images traces; do
		data awk 1 >first
		data original-awk 1 | cmp - first
		data awk 2 >second
		run -1 cmp first second
	done
	run -2 make -C sentiment SEED=seven
	contains "$output" "SEED must be a whole number"
}

# reviews: the sentiment example's data in out/, and a study of it in $HOME/reviews that has not begun.
reviews() {
	enter sentiment
	make >/dev/null
	export HOME=$PWD/out
	cd out || return
	mkdir reviews
	cp ../study.yaml reviews
}

@test "the pipeline draws a sample, and certifies once people have answered" {
	reviews
	run -0 ../../recipes/pipeline.sh predictions.csv
	contains "$output" "fill in the label column"
	awk -v OFS=, 'NR == FNR { truth[$1] = $4; next } FNR > 1 { $2 = truth[$1] } 1' \
		FS='\t' answers.tsv FS=, sample.csv >answered
	mv answered sample.csv
	run -0 ../../recipes/pipeline.sh predictions.csv
	contains "$output" "Contract selective_risk is met."
	contains "$output" "Contract ppi is met."
	[[ $(tally labels.csv status) == accepted=*human=200* ]]
}

@test "the Makefile stops until the contracts are met, and then builds once" {
	reviews
	cp ../../recipes/Makefile .
	run -2 make
	[ -f reviews/out/labels.csv.gz ]
	[ ! -e train.csv ]
	../../play.sh reviews answers.tsv >/dev/null
	run -0 make
	contains "$output" "gzip -dc"
	same "$(column_of train.csv label | grep -c .)" 481
	run -0 make
	lacks "$output" "gzip -dc"
}

@test "the crontab's job is silent until something is wrong" {
	reviews
	job() {
		env -i HOME="$HOME" PATH="$(dirname "$(command -v lt-study)"):$(sed -n 's/^PATH=//p' ../../recipes/crontab)" \
			sh -c "cd / && $(grep '^[0-9]' ../../recipes/crontab | cut -d ' ' -f 6-)"
	}
	run -0 job
	same "$output" ""
	[ -f reviews/requests/round-001.csv ]
	../../play.sh reviews answers.tsv >/dev/null
	run -0 job
	same "$output" ""
	edit predictions.csv '{ $2 = "positive" }'
	run -1 job
	contains "$output" stale
}
