#!/usr/bin/env bats
# lt-certify: the tests, the statuses and their statements. P-values and bounds are SciPy's: binom.cdf(k, n, e),
# hypergeom.cdf(k, M, floor(e * (M - n)) + k + 1, n) and beta.ppf(confidence, k + 1, n - k).
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# with_errors K N [ITEMS]: a flat corpus, and a sample of N whose first K draws disagree.
with_errors() {
	flat "${3:-2000}"
	draw "$2"
	edit sample.csv "\$3 <= $1 { \$2 = \"no\" }"
}

@test "5 errors in 200 show 5%, by the larger of the two exact tests" {
	with_errors 5 200
	certify --error 0.05 --contract accuracy --check
	holds '[.format, .contract, .kind, .schema, .method, .status, .confidence, .look, .alpha, .labels_used]
			== [1, "accuracy", "selective_risk", "default", "pooled", "met", 0.9, null, 0.1, 200]' \
		'.metrics.thresholds | map([.source, .class, .threshold, .n, .errors]) == [["model", null, 1, 200, 5]]' \
		'.metrics.thresholds[0].p | near(0.0682992617614724)' \
		'.metrics.thresholds[0].upper | near(0.04587869036775376)' \
		'.metrics | .coverage == 1 and .accepted_by_tier == {model: 1} and .delivered_by_source == {model: 1800}' \
		'says("With 90% confidence, at most 5% of the 1,800 accepted machine labels are wrong.")' \
		'says("not logged")'
}

@test "6 errors in 200 do not, and --check then exits 1 with the result" {
	with_errors 6 200
	certify --error 0.05
	holds '.status == "insufficient"' '.metrics.coverage == 0 and .metrics.thresholds == []' \
		'.metrics.curve[0].p | near(0.13038483196031786)' \
		'.projection | .reachable and .labels_needed > 200' \
		'says("cannot be shown with 200 labels. The error in the sample is")' \
		'says("It takes about \(.projection.labels_needed) in all")'
	run -1 lt-certify --error 0.05 --check --labels sample.csv predictions.csv
	same "$output" "$(cat result.jsonl)"
}

@test "a flawless machine passes with ln(0.1) / ln(0.95) = 45 labels, and not with 44" {
	flat 100000
	draw 44
	certify --error 0.05
	draw 45
	lt-certify --error 0.05 --labels sample.csv predictions.csv >>result.jsonl
	holds '$all | map(.status) == ["insufficient", "met"]'
}

@test "--confidence changes the test, the bound and the projection" {
	with_errors 5 200
	for confidence in 0.8 0.95 0.99; do
		lt-certify --error 0.05 --confidence "$confidence" --labels sample.csv predictions.csv
	done >result.jsonl
	holds '$all | map([.status, .alpha]) == [["met", 0.2], ["insufficient", 0.05], ["insufficient", 0.01]]' \
		'.metrics.curve[0].upper | near(0.03924277772570243)' \
		'$all[2].metrics.curve[0].upper | near(0.06422404793857461)' \
		'$all[1].projection.labels_needed < $all[2].projection.labels_needed'
}

@test "the claim gives the target and the confidence unrounded" {
	with_errors 0 200
	certify --error 0.0544 --confidence 0.9386
	holds 'says("With 93.86% confidence, at most 5.44% of")'
	contains "$(lt-cert-report result.jsonl | tr -s ' ')" $'Confidence 93.86%\n Labels used 200\n Target error 5.44%'
}

@test "40 labels that all agree still leave a bound above 0" {
	with_errors 0 40
	certify --error 0.1
	holds '.status == "met"' '.metrics.thresholds[0].upper | near(0.055939123714076625)'
}

@test "3 errors in 10,000 have a correct tail and bound" {
	with_errors 3 10000 100000
	certify --error 0.001
	holds '.metrics.thresholds[0] | (.p | near(0.012429807420094925)) and (.upper | near(0.000667955361792856))'
}

@test "the level is halved once over half the corpus is sampled" {
	with_errors 0 101 200
	certify --error 0.1
	holds '.metrics.thresholds[0].level | near(0.05)' 'says("halved")'
}

@test "when people labelled everything, nothing is claimed of no labels" {
	with_errors 0 100 100
	certify --error 0.1
	holds '.status == "met"' '.metrics.delivered_by_source.model == 0' 'says("people have labelled every item")'
}

@test "confidence 1.0 everywhere and 80% right is infeasible" {
	with_errors 40 200
	certify --error 0.1
	holds '.status == "infeasible"' '.projection.reachable == false' \
		'says("is 20%, not below 10%, and confidence does not separate right from wrong")'
}

@test "a machine that is wrong at every confidence is infeasible" {
	corpus
	edit truth.csv 'NR % 2 { $2 = "owl" }'
	draw 300
	certify --error 0.05
	holds '.status == "infeasible"' 'says("No threshold with enough labels to judge has an error below 5%")'
}

@test "a machine that never answers is infeasible" {
	with_errors 0 100
	edit predictions.csv '{ $2 = $3 = "" }'
	certify --error 0.1
	holds '.status == "infeasible"' 'says("No item has a machine answer")'
}

@test "a target that needs ln(0.1) / ln(0.999) = 2,302 labels is out of reach of 500 items" {
	with_errors 0 20 500
	certify --error 0.001
	holds '.status == "insufficient"' '.projection == {labels_needed: 2302, reachable: false}' 'says("too few items: 500")'
}

@test "a sample that nobody has answered is insufficient" {
	corpus
	lt-sample -n 100 predictions.csv >sample.csv
	certify --error 0.05
	holds '.status == "insufficient" and .labels_used == 0 and .metrics.sample.gaps == 0' '.projection.labels_needed >= 45'
}

@test "the pooled rule leaves the machine's bad fifth to people" {
	corpus
	draw 400
	certify --error 0.05
	holds '.status == "met"' '.metrics.coverage | . > 0.75 and . < 0.9' '.metrics.curve | length == 100'
	deliver
	export_follows_rule
}

@test "null answers stay in the corpus, and are never accepted" {
	flat
	edit predictions.csv 'NR % 10 == 0 { $2 = "" }'
	draw 200
	certify --error 0.05
	holds '.predictions.items == 2000 and .metrics.coverage == 0.9'
	deliver
	export_follows_rule
}

@test "a source with no confidence is accepted whole" {
	flat
	cp truth.csv predictions.csv
	draw 100
	certify --error 0.05
	holds '.metrics.coverage == 1' 'says("has no confidences")'
	deliver
	export_follows_rule
	refused "--threshold needs confidences" lt-certify --threshold 0.5 predictions.csv
}

@test "a bad confidence is refused with its row, and advice where it fits" {
	with_errors 0 10
	for case in "NaN:got 'NaN'" "inf:got 'inf'" "-0.3:log-probabilities" "95:percentages"; do
		edit predictions.csv "NR == 7 { \$3 = \"${case%%:*}\" }"
		refused "predictions.csv:7: column 'confidence'" certify --error 0.1
		contains "${stderr:?}" "${case#*:}"
	done
}

@test "--per-class names the classes that failed, and those too small to test" {
	corpus 6000
	edit truth.csv 'NR % 6 == 3 { $2 = "cat" }' # half of the foxes
	for table in predictions truth; do edit $table.csv 'NR > 5960 { $2 = "owl" }'; done
	draw 900
	certify --error 0.1 --per-class
	holds '.status == "met"' '.metrics.thresholds | map(.class) | sort == ["cat", "dog"]' \
		'.metrics.untested_classes == ["owl"]' '.metrics.thresholds | all(.level <= 0.1 / 3 + 1e-9)' \
		"says(\"Nothing passed for 'fox'\")" "says(\"not accepted: 'owl'\")"
	deliver
	export_follows_rule
}

@test "--threshold accepts with no test, and measures the error" {
	corpus
	draw 300
	certify --threshold 0.7 --check
	# Item 1,000 is the first with a confidence of 0.7.
	read -r n k < <(awk -F, '(i = substr($1, 2) + 0) >= 1000 { n++; k += i % 97 == 0 } END { print n, k }' sample.csv)
	holds '.kind == "threshold_legacy" and .metrics.coverage == 0.5005' 'says("uncertified")' \
		"says(\"$k of $n such labels were wrong\")"
	deliver
	same "$(tally export.csv status)" "accepted_uncertified=$((1001 - n)) human=300 pending=$((699 + n))"
	lt-certify --threshold 0.7 predictions.csv >result.jsonl
	holds 'says("The 1,001 machine labels")' 'says("their error is unknown")'
}

@test "with --error and --threshold, the tested rule lies above the threshold" {
	corpus
	draw 400
	certify --error 0.1 --threshold 0.7
	holds '$all | map(.kind) == ["selective_risk", "threshold_legacy"]' '.metrics.thresholds[0].threshold >= 0.7'
	deliver
	sed -i 2d result.jsonl
	export_follows_rule
}

@test "two schemas need --schema, and each sees only its own rows" {
	corpus
	draw 300
	certify --error 0.1 --schema animal
	sed -i '1s/$/,schema/; 2,$s/$/,animal/' predictions.csv sample.csv
	printf 'i1,big,0.1,usual,size\nother,big,0.2,usual,size\n' >>predictions.csv
	echo i1,small,1,0.5,usual,size >>sample.csv
	lt-certify --error 0.1 --schema animal --labels sample.csv predictions.csv | cmp - result.jsonl
	refused "2 schemas, 'animal' and 'size'" certify --error 0.1
	refused "no rows have the schema 'colour'" certify --error 0.1 --schema colour
}

@test "-o writes a certificate if its name asks for one" {
	with_errors 0 100
	certify --error 0.1
	lt-certify --error 0.1 --labels sample.csv predictions.csv -o certificate.md
	lt-cert-report --format md result.jsonl | cmp - certificate.md
}
