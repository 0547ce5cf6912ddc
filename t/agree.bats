#!/usr/bin/env bats
# lt-agree, and the warning that people differ by more than a target allows.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# items WORD...: answers.csv, from a word for each item with a character for each person. A dot is a blank.
items() {
	printf '%s\n' "$@" | awk 'BEGIN { print "id,annotator,label" }
		{ for (p = 1; p <= length($0); p++) print "i" NR ",p" p "," (substr($0, p, 1) == "." ? "" : substr($0, p, 1)) }' >answers.csv
}

# repeated WORD COUNT...: each word so many times.
repeated() {
	while (($#)); do
		for ((i = 0; i < $2; i++)); do echo "$1"; done
		shift 2
	done
}

agree() {
	lt-agree "$@" answers.csv >result.jsonl
}

# published FIGURE VALUE: to the three decimals that the papers print.
published() {
	near "$(jq ".metrics.$1.estimate" result.jsonl)" "$2" 0.0005
}

certificate() {
	lt-cert-report result.jsonl | tr -s ' \n' ' '
}

@test "Krippendorff (2011), four observers and twelve units" {
	items 11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 .3..
	agree
	published krippendorff_alpha 0.743
	holds '.method == "nominal"' '.labels_used == 40' '.metrics.items == 11' 'says("one blind answer, which are left out: 1.")' \
		'says("compared as classes")'
	agree --family ordinal
	published krippendorff_alpha 0.815
	agree --family continuous
	published krippendorff_alpha 0.849
	holds '.method == "interval"' '.metrics.fleiss_kappa.estimate == null'
	sed -i 's/,1$/,low/; s/,2$/,fair/; s/,3$/,good/; s/,4$/,best/; s/,5$/,top/' answers.csv
	agree --family ordinal --scheme-labels low,fair,good,best,top
	published krippendorff_alpha 0.815
	refused "list the scale with --scheme-labels" lt-agree --family ordinal answers.csv
}

@test "Fleiss (1971), table 1: six raters, who have no names" {
	items 444444 222555 233335 555555 222444 113333 333355 113334 114444 555555 144444 124444 222333 144444 224445 \
		333335 111455 111112 224444 133555 555555 244444 224555 114444 144445 222224 111155 224444 133333 555555
	cut -d, -f1,3 answers.csv | lt-agree >result.jsonl
	published fleiss_kappa 0.430
	holds '.metrics | .people == 0 and .by_pair == [] and .cohen_kappa.estimate == null' 'says("no annotator")'
}

@test "Cohen (1960), table 2" {
	mapfile -t words < <(repeated aa 88 ab 14 ac 18 ba 10 bb 40 bc 10 ca 2 cb 6 cc 12)
	items "${words[@]}"
	agree
	published cohen_kappa 0.492
	published agreement 0.7
	holds '.metrics | .cohen_kappa == .by_pair[0].cohen_kappa' '.metrics.loss.estimate | near(0.3)'
	agree --confidence 0.8
	lt-agree --confidence 0.99 answers.csv >>result.jsonl
	holds '[$all[].metrics | [.krippendorff_alpha, .fleiss_kappa, .cohen_kappa, .agreement, .loss, .by_person[0].loss]] |
		transpose | all(.[1].lower < .[0].lower and .[0].lower < .[0].estimate and .[0].upper < .[1].upper)'
}

@test "a careless person stands out, alone and in pairs" {
	mapfile -t words < <(repeated aaa 10 aab 10 bba 10 bbb 10 aa. 5)
	items "${words[@]}"
	agree
	holds '[.metrics.by_person[] | [.annotator, .items]] == [["p1", 45], ["p2", 45], ["p3", 40]]' \
		'.metrics.by_person[0].agreement.estimate | near(35 / 45)' '.metrics.by_person[2].cohen_kappa.estimate == 0' \
		'[.metrics.by_pair[] | [.annotators, .cohen_kappa.estimate]] == [[["p1", "p2"], 1], [["p1", "p3"], 0], [["p2", "p3"], 0]]'
	contains "$(certificate)" "p2 and p3 40 "
	agree --max-pairs 1
	holds '.metrics | .pairs == 3 and (.by_pair | length) == 1' 'says("Of 3 pairs")'
}

@test "the tolerance says what agrees, and the scale what a loss is" {
	items 12 15 33 44
	agree --family ordinal --min-value 1 --max-value 9 --tolerance 0.125
	holds '.metrics.agreement.estimate == 0.75' '.metrics.loss.estimate == 5 / 32' '.metrics.loss.lower == null' \
		'says("an interval needs 10 items")'
}

@test "sets are compared by their loss, and many distinct ones by sampling" {
	printf '{"id":"%s","annotator":"%s","label":%s}\n' 1 a '["x","y"]' 1 b '["x"]' 2 a '[]' 2 b '[]' | lt-agree >result.jsonl
	# The four answers differ by 1/2 once, by 0 once, and by 1 four times.
	holds '.method == "loss"' '.metrics.loss.estimate == 0.25' '.metrics.krippendorff_alpha.estimate | near(1 - 0.25 / (4.5 / 6))' \
		'.metrics.sampled_pairs == 0'
	seq 1000 | awk 'BEGIN { print "id;label" } { for (p = 0; p < 2; p++) printf "i%d;[%d,%d]\n", $1, $1, 5000 + p }' >answers.csv
	agree
	holds '.metrics.sampled_pairs == 200000' 'says("200,000 random pairs")' '.metrics.loss.estimate | near(2 / 3)' \
		'.metrics.krippendorff_alpha.estimate - 0.2 | fabs < 0.002'
	reversed answers.csv | lt-agree | cmp - result.jsonl
}

@test "one person, no answers and no variation give results in words" {
	items a b a
	agree
	holds '.status == "insufficient"' '.metrics | .items == 0 and .agreement.estimate == null' 'says("lt-sample --overlap")'
	contains "$(certificate)" "No item has blind answers from two people."
	items ..
	agree --family continuous
	holds '.status == "insufficient"'
	mapfile -t words < <(repeated aaa 40)
	items "${words[@]}"
	agree
	holds '.status == "met"' '.metrics.krippendorff_alpha.estimate == null' '.metrics.agreement | .estimate == 1 and .lower < 1' \
		'says("never vary")'
	lacks "$(certificate)" nan
}

@test "only each person's last blind answer counts, and R's blank is not taken for a label" {
	printf '%s\n' id,annotator,label,saw_machine 1,a,cat,0 1,b,dog,0 1,b,Cat,0 1,c,fox,1 2,a,dog,0 2,b,dog,0 >answers.csv
	agree
	holds '.metrics.agreement.estimate == 1' '.metrics.people == 2' "says(\"seeing the machine's, which are left out: 1.\")"
	echo 3,a,NA,0 >>answers.csv
	refused "answers.csv:8: 'NA' may be a label" lt-agree answers.csv
	edit answers.csv '{ sub(/NA/, "nan") }'
	refused "answers.csv:8: 'nan' may be a label" lt-agree answers.csv
}

@test "each schema has a result of its own" {
	printf '%s\n' id,schema,label 1,tone,a 1,tone,b 1,kind,a 1,kind,a >answers.csv
	agree
	holds '[$all[] | [.schema, .metrics.agreement.estimate]] == [["kind", 1], ["tone", 0]]'
	agree --schema tone
	holds '[$all[].schema] == ["tone"]'
}

@test "a crowd of 500 gives a short certificate" {
	need_data
	lt-agree "$DATA/multipico-irony/humans.csv.gz" >result.jsonl
	# By NLTK's AnnotationTask.alpha.
	holds '.metrics.krippendorff_alpha.estimate | near(0.271063767920)' '.metrics | .people > 500 and (.by_person | length) == .people'
	(($(lt-cert-report result.jsonl | wc -l) < 100))
}

# dissent EVERY: sample.csv, in which the third of three people differs on one draw in so many.
dissent() {
	flat 2000 2
	deal 120 --assign a,b,c --overlap 1 --overlap-k 3
	edit sample.csv '$5 == "c" && $3 % '"$1"' == 0 { $2 = 3 }'
}

@test "the certificate warns when people differ by more than the target" {
	dissent 4
	certify --error 0.1
	holds '.status == "met"' '.metrics.people_disagreement | .items == 120 and .above_error and (.share | near(1 / 6))' \
		'says("no_worse_than_human")'
	contains "$(certificate)" "at least 1. - Warning for selective_risk: on the 120 sampled items with several answers, people disagree with each other 16.7% of the time"
	near "$(lt-agree sample.csv | jq .metrics.agreement.estimate)" 0.833333333333 1e-11
}

@test "it does not warn within the target or the tolerance, or with one answer to an item" {
	dissent 4
	certify --error 0.17
	holds '.metrics.people_disagreement.above_error == false' 'says("disagree") | not'
	lacks "$(certificate)" Warning
	certify --error 0.1 --family ordinal --scheme-labels 1,2,3,4,5 --tolerance 0.25
	holds '.metrics.people_disagreement.share == 0'
	draw 120
	certify --error 0.1
	holds '.metrics | has("people_disagreement") | not'
}

@test "a study warns too, and lt-agree reads its answers without a write" {
	flat 2000
	cat >study.yaml <<-END
		annotation_schemes: [{name: s, annotation_type: radio, labels: [yes, no]}]
		sources: [{id: model, predictions_file: predictions.csv}]
		contracts: [{id: accuracy, kind: selective_risk, error: 0.1, confidence: 0.95}]
		humans: {dev_fraction: 0, sample_size: 200, overlap: 1, overlap_k: 3, annotators: [a, b, c]}
	END
	lt-study run . >/dev/null
	mkdir -p labels
	tr -d '\r' <requests/round-001.csv | awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
		{ $at["label"] = $at["annotator"] == "c" ? "no" : "yes"; print }' >labels/answers.csv
	lt-study run . >/dev/null
	RESULT=out/results.jsonl holds '.metrics.people_disagreement.share | near(2 / 3)'
	contains "$(<out/certificate.md)" "Warning for accuracy"
	contains "$(lt-study status .)" "Warning for accuracy"
	lt-study verify . >/dev/null
	before=$(find . -type f -exec cksum {} + | sort)
	result=$(lt-agree --config study.yaml)
	same "$(find . -type f -exec cksum {} + | sort)" "$before"
	echo "$result" >result.jsonl
	holds '.schema == "s"' '.confidence == 0.95' '.metrics.agreement.estimate | near(1 / 3)' '.metrics.people == 3'
}
