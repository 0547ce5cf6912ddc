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
	for pair in txt:text md:md json:json; do
		lt-cert-report result.jsonl -o "certificate.${pair%:*}"
		lt-cert-report --format "${pair#*:}" result.jsonl | cmp - "certificate.${pair%:*}"
	done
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
