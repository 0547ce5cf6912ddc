#!/usr/bin/env bats
# lt-calibrate.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

calibrate() {
	lt-calibrate --labels sample.csv predictions.csv >result.jsonl
}

# A machine that says 0.99 and is right 3 times in 4, or says 0.9 and is right half the time.
overconfident() {
	flat "$1"
	edit predictions.csv '{ $3 = NR % 2 ? 0.99 : 0.9 }'
	edit truth.csv 'NR % 4 == 0 || NR % 8 == 1 { $2 = "no" }'
}

@test "the isotonic fit pools violators and ties in any row order, and is constant beyond its ends" {
	printf '%s\n' id,label,confidence a,y,0.1 b,y,0.5 c,y,0.5 d,y,0.7 e,y,0.9 f,y,0 g,y,1 h,,0.5 >predictions.csv
	printf '%s\n' id,label a,n b,n c,y d,n e,y >sample.csv
	reversed sample.csv >backwards.csv
	for labels in sample.csv backwards.csv; do
		same "$(lt-calibrate --labels $labels --method isotonic --apply <predictions.csv | column_of - calibrated | paste -sd' ')" \
			"0 0.333333333 0.333333333 0.333333333 1 0 1 "
	done
}

@test "the fit is identity below 50 labels, Platt below 1,000 and isotonic from there" {
	overconfident 4000
	for size in 49 50 999 1000; do
		draw $size
		lt-calibrate --labels sample.csv predictions.csv
	done >result.jsonl
	holds '$all | map(.method) == ["identity", "platt", "platt", "isotonic"]' '$all[1:] | all(.metrics | .brier < .raw_brier)'
}

@test "Brier, ECE and the reliability table are those worked by hand" {
	overconfident 800
	cp truth.csv sample.csv
	calibrate
	holds '.metrics.raw_brier | near((3 * 0.01 * 0.01 + 0.99 * 0.99 + 2 * 0.1 * 0.1 + 2 * 0.9 * 0.9) / 8)' \
		'.metrics.raw_ece | near((0.24 + 0.4) / 2)' \
		'.metrics.raw_reliability | length == 10 and map(select(.n > 0) | [.upper, .n, .confidence, .accuracy]) == [[0.9, 400, 0.9, 0.5], [1, 400, 0.99, 0.75]]'
	contains "$(lt-cert-report result.jsonl | tr -s ' ')" "0.9 to 1.0 400 99% 75%"
}

@test "Platt scaling of two confidences meets their smoothed rates" {
	overconfident 800
	cp truth.csv sample.csv
	lt-calibrate --labels sample.csv --apply predictions.csv -o calibrated.csv
	cut -d, -f1-3 calibrated.csv | cmp - predictions.csv
	# With 500 right and 300 wrong, Platt's targets are 501/502 and 1/302.
	near "$(sed -n 2p calibrated.csv | cut -d, -f4)" 0.5006596 1e-6
	near "$(sed -n 3p calibrated.csv | cut -d, -f4)" 0.7493338 1e-6
	lt-calibrate --labels sample.csv --apply calibrated.csv | cmp - calibrated.csv
}

@test "a fit that does not beat the stated confidences is dropped" {
	flat 400
	edit predictions.csv '{ $3 = 0.75 }'
	edit truth.csv 'NR % 4 == 0 { $2 = "no" }'
	cp truth.csv sample.csv
	calibrate
	holds '.method == "identity" and .metrics.brier == 0.1875' 'says("are kept: Platt scaling")'
}

@test "with a split, the fit reads dev alone" {
	overconfident 2000
	draw 400
	lt-split sample.csv -o sample.csv
	calibrate
	holds ".labels_used == $(grep -c ,dev$ sample.csv)"
	edit sample.csv '$5 == "cert" { $2 = "no" }'
	lt-calibrate --labels sample.csv predictions.csv | cmp - result.jsonl
}

@test "each source has its own fit, and --source leaves the others' rows as they are" {
	printf '%s\n' id,source,label,confidence x,a,yes,0.9 y,a,yes,0.8 x,b,no,0.7 y,b,no,0.6 >predictions.csv
	printf '%s\n' id,label x,yes y,yes >sample.csv
	calibrate
	holds '$all | map(.metrics | [.source, .raw_brier]) == [["a", 0.025], ["b", 0.425]]'
	same "$(lt-calibrate --labels sample.csv --source b --method isotonic --apply predictions.csv | column_of - calibrated | paste -sd,)" ,,0,0
}

@test "calibrated predictions certify as the raw ones do" {
	corpus
	draw 300
	certify --error 0.1
	lt-calibrate --labels sample.csv --apply predictions.csv -o calibrated.jsonl.gz
	lt-certify --error 0.1 --labels sample.csv calibrated.jsonl.gz | cmp - result.jsonl
}

@test "no labels is insufficient, and no confidences is refused" {
	flat
	lt-sample -n 10 predictions.csv >sample.csv
	calibrate
	holds '.status == "insufficient" and .metrics.brier == null'
	refused "no confidences to calibrate" lt-calibrate --labels sample.csv truth.csv
}
