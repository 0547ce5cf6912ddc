#!/usr/bin/env bats
# lt-cert-report.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# The certificate on one line, with single spaces.
report() {
	lt-cert-report "$@" result.jsonl | tr -s ' \n' ' '
}

met() {
	flat
	draw 200
	certify --error 0.05 --contract accuracy "$@"
}

@test "text and Markdown give the claim, what was accepted and the assumptions" {
	met --source gpt
	for format in text md; do
		certificate=$(report --format $format --check | tr -d ":\\\\")
		contains "$certificate" "Contract accuracy is met. With 90% confidence, at most 5% of the 1,800 accepted"
		contains "$certificate" "Machine labels accepted, by source gpt 1,800"
		contains "$certificate" "Digest of the predictions $(jq -r .predictions.digest result.jsonl)"
		contains "$certificate" "differs from that of the people who labelled the sample"
		contains "$certificate" "This look was not logged"
	done
}

@test "JSON holds the verdicts and the results whole" {
	met
	lt-cert-report --format json <result.jsonl >certificate.json
	RESULT=certificate.json holds .all_met ".results == [$(cat result.jsonl)]" '.verdicts[0] | startswith("Contract accuracy is met.")'
}

@test "the output's name picks the format" {
	met
	for pair in txt:text md:md html:html json:json; do
		lt-cert-report result.jsonl -o "certificate.${pair%:*}"
		lt-cert-report --format "${pair#*:}" result.jsonl | cmp - "certificate.${pair%:*}"
	done
	lt-certify --error 0.05 --contract accuracy --labels sample.csv predictions.csv -o direct.html
	cmp direct.html certificate.html
	refused "the choices are" lt-cert-report --format rtf result.jsonl
}

@test "an unmet contract says what to do next, and fails --check" {
	flat
	draw 20
	certify --error 0.05
	contains "$(report)" "is insufficient."
	contains "$(report)" "(lt-sample -n $(jq .projection.labels_needed result.jsonl) "
	run -1 lt-cert-report --check result.jsonl
	draw 200
	edit sample.csv '$3 <= 30 { $2 = "" }'
	certify --error 0.05
	contains "$(report)" "answer the 30 skipped draws"
	edit sample.csv '$3 <= 30 { $2 = "no" }'
	certify --error 0.05
	contains "$(report)" "is infeasible."
	contains "$(report)" "have people label the corpus"
}

@test "the contract that blocks a met one is named, and nothing counts as accepted" {
	met
	lt-certify --error 0.001 --contract strict --labels sample.csv predictions.csv >strict.jsonl
	certificate=$(report strict.jsonl)
	contains "$certificate" "Contract accuracy is met, but no machine label is accepted: contract strict blocks it."
	lacks "$certificate" 1,800
}

@test "a legacy threshold is called uncertified" {
	flat
	lt-certify --threshold 0.7 predictions.csv >result.jsonl
	contains "$(report)" "Contract threshold_legacy is uncertified."
	lacks "$(report)" "% confidence"
}

@test "markup in a label or a name stays text" {
	flat 2000 '<script>a|b</script>*[x](http://y)'
	draw 200
	certify --error 0.05 --per-class --contract $'one\n# two\e[31m' --source '`s`'
	lt-cert-report --format md result.jsonl >certificate.md
	grep -qF '| \`s\`: &lt;script&gt;a\|b&lt;/script&gt;\*\[x\](http\://y) | 1 |' certificate.md
	lacks "$(cat certificate.md)" "<"
	same "$(grep -c '^# ' certificate.md)" 1
	contains "$(report)" '`s`: <script>a|b</script>*[x](http://y)'
	lacks "$(report)" $'\e'
	same "$(lt-cert-report --format json result.jsonl | jq -r '.results[0].metrics.thresholds[0].class')" \
		'<script>a|b</script>*[x](http://y)'
}

@test "what is not a result is refused with its line" {
	met
	cp result.jsonl good.jsonl
	echo '{"format":1}' >>result.jsonl
	refused "result.jsonl:2: this is not a result" lt-cert-report result.jsonl
	sed 's/"format":1/"format":2/' good.jsonl >result.jsonl
	refused "of format 2" lt-cert-report result.jsonl
	refused "no results here" lt-cert-report </dev/null
}

# every_kind LABEL NAME: a result of each estimator, with this label, and this name for a person, a group and a source.
every_kind() {
	seq 60 | jq -c --arg word "$1" --arg name "$2" '{id: ., label: $word, source: $name, topic: $name}' >predictions.jsonl
	jq -c 'select(.id <= 50) | {id, "label": .label, annotator: (.source + ("1", "2", "3"))}' predictions.jsonl >answers.jsonl
	jq -c --arg name "$2" '{annotator, age: $name}' answers.jsonl >people.jsonl
	{
		lt-ppi --by topic --labels answers.jsonl predictions.jsonl
		lt-alttest --labels answers.jsonl predictions.jsonl
		lt-dist --annotators people.jsonl --groups-by age --labels answers.jsonl predictions.jsonl
		lt-budget --by topic --human-usd 15 --reward-usd 0.1 --labels answers.jsonl predictions.jsonl
	} >result.jsonl
}

@test "each estimator has its section" {
	every_kind yes ann
	for format in text md; do
		certificate=$(report --format $format --check | tr -d ":|\\\\" | tr -s ' ')
		contains "$certificate" "Estimand prevalence, by topic"
		contains "$certificate" "ann yes 100.0% $(jq -rs '.[0].metrics.estimates[0].lower * 1000 | floor / 10' result.jsonl)"
		contains "$certificate" "ann2 50 100% 100% 0 yes"
		contains "$certificate" "age ann 0.000 0.000 0.0"
		contains "$certificate" 'Budget, in answers 150 ($15.00)'
		contains "$certificate" "A budget's projection promises nothing."
		lacks "$certificate" nan
	done
}

@test "markup stays text in the estimators' sections" {
	every_kind '<b>a|b%s' $'<script>|\n# x\e[31m'
	lt-cert-report --format md result.jsonl >certificate.md
	lacks "$(<certificate.md)" "<"
	same "$(grep -c '^# ' certificate.md)" 1
	same "$(grep -c '^| .*&lt;script&gt;\\| \\# x' certificate.md)" 6
	contains "$(report)" '<script>| # x [31m: <b>a|b%s'
	lacks "$(report)" $'\e'
	lt-cert-report --format json result.jsonl >certificate.json
	RESULT=certificate.json holds '.results | length == 4 and .[0].metrics.estimates[0].label == "<b>a|b%s"'
}

@test "results with too little data make a certificate with a next step each" {
	corpus 100
	lt-sample -n 5 predictions.csv >sample.csv
	for program in lt-ppi lt-alttest lt-dist; do
		"$program" --labels sample.csv predictions.csv
	done >result.jsonl
	lt-budget predictions.csv >>result.jsonl
	lacks "$(report)" nan
	same "$(lt-cert-report --format json result.jsonl | jq -c '[.all_met, (.next | length)]')" "[false,4]"
}

# The headline and the badges of the certificate as HTML, with a bar after each.
opening() {
	lt-cert-report --format html "${@:-result.jsonl}" |
		sed -nE "s/&apos;/'/g; s/.*<figure class='lead'><figcaption><h3>([^<]*).*/\1/p; s/.*class='badge'>([^<]*).*/\1/p" | tr '\n' '|'
}

@test "HTML opens with the number of machine labels that the export keeps" {
	corpus 900
	draw 300
	certify --error 0.1
	deliver
	same "$(opening)" "$(column_of export.csv status | grep -cx accepted) of 900 items may keep the machine's label|Met|"
	lt-certify --error 0.001 --contract strict --labels sample.csv predictions.csv >strict.jsonl
	same "$(opening result.jsonl strict.jsonl)" "No machine label is certified|Blocked|Not shown|"
	certify --threshold 0.7
	deliver
	same "$(opening)" \
		"$(column_of export.csv status | grep -cx accepted_uncertified) of 900 items keep the machine's label, with no guarantee|Uncertified|"
}

@test "reliability counts the answered draws, by the tenth of their confidence" {
	corpus
	draw 300
	edit sample.csv '$3 == 5 { $2 = "" }'
	certify --error 0.1
	same "$(jq -r '.reliability[0].bins[] | select(.n > 0) | "\(.upper) \(.n) \(.n * .accuracy | round)"' result.jsonl)" \
		"$(awk -F, 'NR == FNR { if (FNR > 1 && $2 != "") said[$1] = $2; next }
			$1 in said { bin = int(($3 * 100000 - 0.5) / 10000) + 1; n[bin]++; right[bin] += said[$1] == $2 }
			END { for (bin = 1; bin <= 10; bin++) if (n[bin]) print bin / 10, n[bin], right[bin] }' sample.csv predictions.csv)"
	scores
	draw 100
	certify --error 0.1 --family continuous
	holds '.reliability == []'
}

methods() {
	lt-cert-report --format methods "${@:-result.jsonl}"
}

@test "the methods paragraph gives the claim, and claims nothing that was not met" {
	met --source gpt
	contains "$(methods)" "On 200 labels, a threshold of 1 passed for gpt, covering 100% of the corpus. With 90% confidence, at most 5% of the 1,800 accepted machine labels are wrong."
	contains "$(methods)" "Tests were not logged"
	lt-certify --error 0.001 --contract strict --labels sample.csv predictions.csv >strict.jsonl
	contains "$(methods strict.jsonl)" "an error of at most 0.1% could not be shown"
	lacks "$(methods result.jsonl strict.jsonl)" "With 90% confidence"
	same "$(methods result.jsonl strict.jsonl | grep -o 'people labelled a random sample' | wc -l)" 1
}

@test "the methods paragraph is one line, and its references are just the works that it cites" {
	every_kind $'a\nb' ann
	 lt-agree answers.jsonl >>result.jsonl
	corpus
	draw 1200
	lt-split --seed 1 sample.csv >split.csv
	lt-sample -n 300 --by topic --min-per-group 30 --answers truth.csv predictions.csv >topped.csv
	for labels in sample split; do
		lt-certify --error 0.1 --truth dawid_skene --labels $labels.csv predictions.csv
		lt-calibrate --labels $labels.csv predictions.csv
	done >>result.jsonl
	lt-ppi --labels topped.csv predictions.csv >>result.jsonl
	methods >methods.txt
	same "$(sed -n 2,3p methods.txt)" $'\nReferences'
	lacks "$(<methods.txt)" ' nan'
	cited=$(sed 1q methods.txt | grep -oE '[(;] ?[A-Z][^ ,(;]+( et al\.| and [A-Za-z]+)?, [0-9]{4}' | sed -E 's/^[(;] ?([^ ,]+).* /\1 /' | sort -u)
	same "$(sed -nE '4,$s/^([^,]+),[^(]*\(([0-9]{4})\).*/\1 \2/p' methods.txt | sort)" "$cited"
	(($(wc -l <<<"$cited") >= 12))
}
