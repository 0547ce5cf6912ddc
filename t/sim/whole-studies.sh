#!/usr/bin/env bash
# Plays studies through lt-study from the first round to the audits, and scores all that each run shows.
#
# usage: whole-studies.sh STUDIES HABIT HUMANS SURE DOUBTFUL
#
# HABIT names a function below. HUMANS is that member of study.yaml. The corpus is synthetic: 2,000 items, in two
# halves with a confidence each, of which the shares SURE and DOUBTFUL are wrong. People always answer `yes`, and
# the machine says `no` where it is wrong. The target is an error of 0.1 at 90% confidence. Study i has the seed i.
# Prints the studies, those ever met, those ever met with too many wrong labels, and the mean number of looks.
set -euo pipefail
shopt -s inherit_errexit
studies=$1 habit=$2 humans=$3 sure=$4 doubtful=$5
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
	echo "study $seed: $1" >&2
	exit 1
}

# items PREFIX COUNT CONFIDENCE SHARE [SHIFT]: rows of predictions, with their errors evenly laid.
items() {
	awk -v prefix="$1" -v count="$2" -v confidence="$3" -v share="$4" -v shift="${5:-0}" 'BEGIN {
		for (i = shift; i < shift + count; i++)
			print prefix (i - shift) "," (int((i + 1) * share) > int(i * share) ? "no" : "yes") "," confidence
	}'
}

# model NUMBER: each is as good as the others, and wrong on other items.
model() {
	echo id,label,confidence
	items sure 1000 0.9 "$sure" "$1"
	items doubtful 1000 0.6 "$doubtful" "$1"
}

# tell COMMAND: sets $status, and adds to what the study has shown. Each sample numbers its draws from 1.
tell() {
	local shown now_false now_sample
	lt-study "$1" . >/dev/null
	shown=$(gzip -dc out/labels.csv.gz | awk -f "$here/shown.awk" out/results.jsonl - answered.csv)
	read -r status now_false now_sample <<<"$shown"
	[ "$status" != met ] || met=1
	untrue=$((untrue | now_false))
	[ "$now_sample" = "$sample" ] || : >answered.csv
	sample=$now_sample
}

# Makes rows.csv of the next round: id, draw, split, request. Fails if there is none.
take_round() {
	local sheet
	printf -v sheet 'requests/round-%03d.csv' $((round + 1))
	[ -f "$sheet" ] || { : >rows.csv && return 1; }
	round=$((round + 1))
	awk -F, -v OFS=, '{ sub(/\r$/, "") }
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ print $1, $at["draw"], at["split"] ? $at["split"] : "pooled", $at["request"] }' "$sheet" >rows.csv
}

has_draws() {
	grep -q '^[^,]*,[0-9]' rows.csv
}

# answer [ROWS]: the first of rows.csv, or all. They move to answered.csv.
answer() {
	files=$((files + 1))
	awk -F, -v rows="${1:-1e9}" -v file="labels/$files.csv" '
		BEGIN { print "id,label,request" >file; printf "" >"rest.csv" }
		NR > rows + 0 { print >"rest.csv"; next }
		{ print $1 ",yes," $4 >file; print >>"answered.csv" }' rows.csv
	mv rest.csv rows.csv
}

# label_outside LABEL CONDITION: an item's `lot`, from 0 to 1, is independent of the sample and of the machine.
label_outside() {
	files=$((files + 1))
	awk -F, -v label="$1" 'BEGIN { print "id,label" }
		FILENAME == "answered.csv" { asked[$1]; next }
		{ wrong = $2 == "no"; sampled = $1 in asked; lot = (++seen[wrong] * 0.6180339887) % 1 }
		FNR > 1 && ('"$2"') { print $1 "," label }' answered.csv predictions.csv >"labels/$files.csv"
}

# finish [FUNCTION]: hands it each round of draws, and then answers the round with the audits.
finish() {
	while take_round && has_draws; do
		"${1:-plain_round}"
	done
	[ ! -s rows.csv ] || plain_round
}

plain_round() {
	answer
	tell run
}

peeking_round() {
	while [ -s rows.csv ]; do
		answer 40
		tell certify
	done
}

# The first row, ten or more on, at which the disagreements would pass a first explicit look with room to spare.
lucky_row() {
	awk -F, 'FILENAME == "predictions.csv" { wrong[$1] = $2 == "no"; next }
		$3 != "dev" { n++; errors += wrong[$1] }
		FILENAME == "rows.csv" && FNR >= 10 {
			tail = 0; mass = 0.9 ^ n
			for (k = 0; k <= errors; k++) { tail += mass; mass *= (n - k) / (k + 1) / 9 }
			if (tail <= ($3 == "pooled" ? 0.005 : 0.05)) { print FNR; exit }
		}' predictions.csv answered.csv rows.csv
}

timed_round() {
	local lucky
	while lucky=$(lucky_row) && [ -n "$lucky" ]; do
		answer "$lucky"
		tell certify
	done
	plain_round
}

rechecking_round() {
	plain_round
	label_outside no 'sampled && wrong && lot < 0.9'
	tell certify
}

# The review comes in before the run that first sees the answers.
reviewed_round() {
	answer
	label_outside yes 'wrong && lot < (sampled ? 0.95 : 0.75)'
	tell certify
}

peeks() { finish peeking_round; }
times_peeks() { finish timed_round; }
rechecks() { finish rechecking_round; }
reviews() { finish reviewed_round; }

# retry COMMAND...: its output is the next model. Rounds that are still open go unanswered.
retry() {
	local before=$sample
	while take_round; do :; done
	"$@" >next.csv
	mv next.csv predictions.csv
	tell certify
	[[ $humans != *"dev_fraction: 0,"* ]] || ((sample > before)) || fail "the new model has no fresh draws"
	finish
}

new_models() {
	finish
	retry model 1
	retry model 2
}

# tune_but_on HALF: the model mends its errors on all the answers outside that half.
tune_but_on() {
	finish
	# shellcheck disable=SC2016 # awk's own $
	retry awk -F, -v OFS=, -v half="$1" 'NR == FNR { if ($3 != half) read[$1]; next } $1 in read { $2 = "yes" } 1' \
		answered.csv predictions.csv
}

tunes() { tune_but_on cert; }
tunes_on_cert_too() { tune_but_on none; }

# between_rounds CONDITION: in odd studies before the first round is tested, and in even ones after.
between_rounds() {
	take_round
	answer
	((seed % 2)) || tell run
	label_outside yes "$1"
	tell run
	finish
}

mends_errors() { between_rounds 'lot < (wrong ? 0.5 : 0.05)'; }
confirms_right_labels() { between_rounds 'lot < (wrong ? 0.02 : 0.5)'; }

# gains PREFIX SHARE: 300 new items, and their audits.
gains() {
	items "$1" 300 0.6 "$2" >>predictions.csv
	tell run
	take_round || fail "no audits were requested"
	plain_round
}

drifts() {
	finish
	gains steady "$doubtful"
	[ "$status" = met ] || fail "$status before the drift"
	for night in 1 2 3; do
		[ "$status" = violated ] || gains "drifted$night-" 0.6
	done
	[ "$status" = violated ] || fail "$status after the drift"
	finish
	[ "$status $sample" = "met 2" ] || fail "$status on sample $sample, after the fresh draws"
}

# Fails if the looks in the log add up to more than 1 - confidence.
count_looks() {
	awk '/"event":"look"/ { looks++; sub(/.*"alpha":/, ""); spent += $0 }
		END { print looks + 0; exit spent > 0.1 }' looks.log
}

for ((seed = 1; seed <= studies; seed++)); do
	mkdir -p "$work/$seed/labels"
	cd "$work/$seed"
	cat >study.yaml <<-END
		seed: $seed
		annotation_schemes: [{name: default, annotation_type: radio, labels: [yes, no]}]
		sources: [{id: model, predictions_file: predictions.csv}]
		contracts: [{id: accuracy, kind: selective_risk, schema: default, error: 0.1}]
		humans: {$humans}
	END
	model 0 >predictions.csv
	: >answered.csv
	# Answer files are read in the order of their names.
	files=1000 round=0 sample=1 met=0 untrue=0
	tell run
	"$habit"
	[[ $humans, != *"dev_fraction: 0,"* || $humans == *sample_size* ]] || grep -q '"staging":' looks.log ||
		fail "it did not size itself"
	looks=$(count_looks) || fail "its looks spent over 0.1"
	echo "$met $untrue $looks"
done | awk '{ met += $1; untrue += $2; looks += $3 } END { print NR, met, untrue, NR ? looks / NR : 0 }'
