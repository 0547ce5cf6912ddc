#!/usr/bin/env bats
# The certificate as HTML, as Chromium shows it.
# shellcheck disable=SC2016 # awk and jq expand their own $
load study-rules
load browser

teardown() {
	close_browser
}

# It is a label, a field, a source, a person and a contract's id. As markup it would ask for files beside the page.
MARKUP="</title></svg>'><script src=a.js></script><img src=b.png>&amp;"

# A study with every kind of plot. The machine gives MARKUP for a cat.
play_study() {
	corpus 900
	MARKUP=$MARKUP edit predictions.csv '$2 == "cat" { $2 = ENVIRON["MARKUP"] } $4 == "usual" { $4 = ENVIRON["MARKUP"] }'
	MARKUP=$MARKUP edit truth.csv '$2 == "cat" { $2 = ENVIRON["MARKUP"] }'
	SOURCES="{id: \"$MARKUP\", predictions_file: ../predictions.csv}" study \
		"dev_fraction: 0, sample_size: 160, audit_rate: 0.1, overlap: 1, annotators: [\"$MARKUP\", b, c]" \
		"{id: \"$MARKUP\", kind: selective_risk, error: 0.2}, {id: shares, kind: ppi, by: topic},
		{id: peer, kind: no_worse_than_human, epsilon: 0.3}, {id: spread, kind: distributional}"
	advance
	finish
}

# The page is no wider than its window, and no text of a plot is cut off, or smaller than 11 pixels.
fits() {
	same "$(in_page 'document.documentElement.scrollWidth <= innerWidth')" true
	same "$(in_page 'all("svg text").filter(text => (box => box.left < 0 || box.right > innerWidth || box.height < 11)
		(text.getBoundingClientRect())).map(text => text.textContent)')" '[]'
}

# read_off FIGURE SELECTOR AXIS: where the middle of the first such element lies on the x or y axis, going by the
# first and last of the ticks that the browser drew.
read_off() {
	in_page "{
		const figure = all('figure').find(each => each.querySelector('h3').textContent.startsWith('$1'));
		const middle = node => (box => box.$3 + ('$3' == 'x' ? box.width : box.height) / 2)(node.getBoundingClientRect());
		const ticks = [...figure.querySelectorAll('$3' == 'x' ? 'text:not([class])' : '.y-tick')];
		const [first, last] = [ticks[0], ticks.at(-1)], value = tick => parseFloat(tick.textContent) / 100;
		const share = (middle(figure.querySelector('.plot $2')) - middle(first)) / (middle(last) - middle(first));
		return value(first) + share * (value(last) - value(first));
	}"
}

figure() {
	jq -rs "$1" "$RESULT"
}

@test "a study's certificate has its plots, fits a phone, and asks for nothing, whatever its names hold" {
	play_study
	# Its policy would hide a fault in the escaping.
	grep -q "Content-Security-Policy.*default-src 'none'" s/out/certificate.html
	grep -v Content-Security-Policy s/out/certificate.html >page.html
	open_browser
	printf '%s' "$MARKUP" >bare.html
	visit bare.html 320
	same "$(requests | tr ' ' '\n' | sort -u | paste -sd' ')" 'a.js b.png bare.html'

	for width in 320 1200; do
		visit page.html "$width"
		same "$(requests)" page.html
		fits
	done
	same "$(in_page 'all("script, img, link, iframe, object, [src], [href]").length')" 0
	text=$(in_page 'document.body.innerText')
	contains "$text" "Contract $MARKUP (q) is met."
	contains "$text" "$MARKUP: $MARKUP"
	contains "$text" "$(figure '.[0].study.items.accepted') of 900 items may keep the machine's label"
	contains "${text##*Assumptions}" "$(tail -n 1 s/looks.log | tr -d '\n' | sha256sum | cut -d ' ' -f 1)"
	same "$(in_page 'all("figure:not(.lead)").filter(figure => [...figure.querySelectorAll(".plot :is(.mark, .bar)")]
		.some(mark => mark.getBoundingClientRect().width > 0)).map(figure => figure.querySelector("h3").textContent).join("\n")')" "$(
		printf '%s\n' 'Error against coverage' 'Reliability of the confidences' 'Looks and their levels' 'Audits over time' \
			'Estimates, beside the machine alone and the people alone' 'The machine against each person' \
			'Looks and their levels' "Distance from people's answers"
	)"

	near "$(read_off Error '.limit .guide' y)" 0.2 0.005
	near "$(read_off Error '.good .guide' x)" "$(figure '.[0].metrics.coverage')" 0.005
	near "$(read_off Error '.good .mark' y)" "$(figure '.[0].metrics.thresholds[0].upper')" 0.005
	near "$(read_off Looks '.bar' x)" "$(figure '.[0].log.looks[0].alpha / 2')" 0.001
	near "$(read_off Reliability '.main .mark' y)" "$(figure 'first(.[0].reliability[0].bins[] | select(.n > 0)).accuracy')" 0.01
	for pair in main:estimate faint:human_only second:machine_only; do
		near "$(read_off Estimates ".${pair%:*} .mark" x)" "$(figure ".[1].metrics.estimates[0].${pair#*:}")" 0.005
	done

	# In one colour, the keys of each legend still differ.
	same "$(in_page 'all(".legend").map(legend => [...legend.querySelectorAll("g")].map(key => [...key.querySelectorAll("line, rect, path")]
		.map(shape => (style => [shape.outerHTML, style.strokeDasharray, shape.matches("rect") && style.fill])(getComputedStyle(shape))).join()))
		.every(keys => new Set(keys).size == keys.length)')" true
}

@test "1,000 classes and 1,000 groups, with long names, stay readable and under 2 MB" {
	seq 0 29999 | awk '
		BEGIN { print "id,label,confidence,topic" >"predictions.csv"; print "id,label" >"truth.csv" }
		{ class = sprintf("class-%060d", $1 % 1000); print $1 "," class ",0." (5 + $1 % 7 % 5) ",group-" int($1 / 30) >"predictions.csv"
		  print $1 "," class >"truth.csv" }'
	draw 14000
	certify --error 0.8 --per-class
	lt-ppi --labels sample.csv predictions.csv >>result.jsonl
	edit predictions.csv '{ $2 = $1 % 2 }'
	edit sample.csv '{ $2 = $1 % 2 }'
	lt-ppi --by topic --labels sample.csv predictions.csv >>result.jsonl
	RESULT=result.jsonl holds '.metrics.thresholds | length > 200' '$all[1:] | all(.metrics.estimates | length >= 1000)'
	lt-cert-report result.jsonl -o page.html
	(($(wc -c <page.html) < 2000000))
	open_browser
	visit page.html 320
	fits
	contains "$(in_page 'document.body.innerText')" 'Of 1,000 rows, these are the 30 with'
	same "$(in_page 'all(".plot").map(plot => plot.querySelectorAll(".row:not(.ticks)").length)')" '[0,0,0,0,0,0,0,30,0,30,30]'
	same "$(in_page 'all(".row span, td").filter(cell => cell.scrollWidth > cell.clientWidth + 1).length')" 0
}

@test "results list the log's looks and audits, and those stored without the lists still make a certificate" {
	flat
	study 'dev_fraction: 0, sample_size: 400'
	advance
	answer
	advance
	answer 'label = "no"'
	advance
	contains "$(<s/out/certificate.html)" "'badge'>Violated<"
	contains "$(lt-cert-report --format methods "$RESULT")" 'Audits refuted the claim'
	answer
	advance
	holds '.status == "met"' '.log.looks | length == 2' '.audit_history | map(.status) == ["violated"]' \
		".log.looks == $(jq -sc 'map(select(.event == "look") | {time} + (.tests[0].result | {look, alpha, labels_used, status}))' s/looks.log)" \
		".audit_history == $(jq -sc 'map(select(.event == "audit") | {time, sample, status, audits, errors, evidence})' s/looks.log)"
	contains "$(<s/out/certificate.html)" 'A fresh sample has begun since these'
	contains "$(lt-cert-report --format methods "$RESULT")" 'This was look 2 of 2'
	same "$(jq -c 'del(.log.looks, .audit_history, .reliability)' "$RESULT" | lt-cert-report --format html | grep -c '^<figure')" 2

	edit predictions.csv '$1 == "i5" { $2 = "no" }'
	advance
	contains "$(<s/out/certificate.html)" 'No machine label is certified'
	lacks "$(lt-cert-report --format methods "$RESULT")" 'With 90% confidence'
}
