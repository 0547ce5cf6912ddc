#!/usr/bin/env bats
# lt-certify's split method, and cascades under both methods.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

split_sample() {
	lt-split sample.csv -o sample.csv
}

# Source `small` is sure and right on even items, and unsure and wrong on odd ones. Source `large` is right, but
# for one item in ten, where it is unsure; it has no row for one in 25.
two_sources() {
	awk 'BEGIN {
		print "id,source,label,confidence" >"predictions.csv"
		print "id,label" >"truth.csv"
		for (i = 1; i <= 4000; i++) {
			print "i" i ",small," (i % 2 ? "no,0.5" : "yes,0.9") >"predictions.csv"
			if (i % 25)
				print "i" i ",large," (i % 10 == 1 ? "no,0.4" : "yes,0.8") >"predictions.csv"
			print "i" i ",yes" >"truth.csv"
		}
	}'
	draw 1000
}

@test "labels with a dev split are tested on cert alone" {
	flat
	edit predictions.csv '{ $2 = NR <= 400 ? "no" : "yes"; $3 = NR / 2001 }'
	draw 800
	split_sample
	certify --error 0.1
	holds '.method == "split" and .status == "met" and .labels_used == 800' \
		".metrics.sample.dev == $(grep -c ,dev$ sample.csv)"
	deliver
	export_follows_rule
}

@test "--method pooled tests dev too, and says so; --method split needs dev" {
	corpus
	draw 400
	refused "lt-split" certify --error 0.1 --method split
	refused "the choices are 'pooled' and 'split'" certify --error 0.1 --method best
	split_sample
	certify --error 0.1 --method pooled
	holds '.method == "pooled" and .metrics.sample.cert == 400' 'says("tested the dev labels too")'
}

@test "a dev error between half the target and the target tests and projects nothing" {
	flat
	draw 400
	split_sample
	edit sample.csv '$5 == "dev" && ++dev <= 14 { $2 = "no" }'
	certify --error 0.1
	holds '.status == "insufficient" and .projection.labels_needed == null' 'says("Nothing was tested")' \
		".metrics.lowest_error | near(14.5 / ($(grep -c ,dev$ sample.csv) + 1))" '.metrics.curve | all(.p == null)'
}

@test "a dev error above the target is infeasible, and a choice that cert refutes is not met" {
	flat
	draw 400
	split_sample
	cp sample.csv right.csv
	edit sample.csv '$5 == "dev" && ++dev % 3 == 0 { $2 = "no" }'
	certify --error 0.1
	holds '.status == "infeasible"'
	cp right.csv sample.csv
	edit sample.csv '$5 == "cert" && ++cert % 3 == 0 { $2 = "no" }'
	certify --error 0.1
	holds '.status == "insufficient"' 'says("did not pass on cert")' '.metrics.failed_thresholds | length == 1'
}

@test "a split on only some of the labels is refused" {
	flat
	draw 100
	split_sample
	edit sample.csv 'NR == 9 { $5 = "" }'
	refused "sample.csv:9: column 'split' is missing" certify --error 0.1
}

@test "two sources need --source or --cascade, and a cascade per class needs a split" {
	two_sources
	refused "2 sources, 'large' and 'small'" certify --error 0.1
	refused "lt-split" certify --error 0.1 --cascade small,large --per-class
	refused "no rows have the source 'huge'" certify --error 0.1 --source huge
	refused "not both" certify --error 0.1 --source small --cascade small,large
}

@test "--source keeps the items that only another source has in the corpus" {
	two_sources
	certify --error 0.05 --source large
	holds '.predictions.items == 4000 and .metrics.accepted_by_tier == {large: 0.86}'
	deliver
	export_follows_rule
}

@test "an item takes the first tier whose threshold it reaches, and the tiers share the level" {
	two_sources
	split_sample
	certify --error 0.05 --cascade small,large
	# Of the 2,000 odd items, `large` lacks 80 and is unsure of 400.
	holds '.metrics.accepted_by_tier == {small: 0.5, large: 0.38}' \
		'.metrics.thresholds | map([.source, .threshold, .level]) == [["small", 0.9, 0.05], ["large", 0.8, 0.05]]'
	deliver
	export_follows_rule
}

@test "without dev labels a cascade is pooled, and its tiers are tested together" {
	two_sources
	certify --error 0.05 --cascade small,large
	# At 0.8 `large` reaches 3,440 items, so `small` may have the 2,000 that tie at its top. That leaves `large` the odd
	# items, less 80 without a row and 400 on which it is unsure.
	holds '.method == "pooled" and .status == "met"' '.metrics.accepted_by_tier == {small: 0.5, large: 0.38}' \
		'says("The sources were tested together")'
	deliver
	export_follows_rule
}

@test "a pooled cascade with many thresholds gives items to both tiers, and keeps its claim" {
	graded_sources
	draw 900
	certify --error 0.05 --cascade small,large
	holds '.method == "pooled" and .status == "met"' '.metrics.accepted_by_tier | .small > 0.2 and .large > 0.2' \
		'.metrics.thresholds | .[0].threshold >= .[1].threshold and .[0].p == .[1].p'
	deliver
	export_follows_rule
	awk -F, 'NR == FNR { truth[$1] = $2; next } $5 == "accepted" { accepted++; wrong += $3 != truth[$1] }
		END { exit wrong > 0.05 * accepted }' truth.csv export.csv
}

@test "the items of an early tier that fails go to people, not to the next tier" {
	two_sources
	split_sample
	edit sample.csv '$5 == "cert" && substr($1, 2) % 4 == 0 { $2 = "no" }'
	certify --error 0.05 --cascade small,large
	holds '.status == "met"' '.metrics.accepted_by_tier == {small: 0, large: 0.38}' "says(\"Nothing passed for 'small'\")"
	deliver
	export_follows_rule
	same "$(awk -F, '$5 == "accepted" && substr($1, 2) % 2 == 0' export.csv)" ""
}

@test "a cascade per class" {
	two_sources
	for table in predictions truth sample; do
		edit $table.csv 'substr($1, 2) + 0 > 2000 { sub(/,yes/, ",maybe") }'
	done
	split_sample
	certify --error 0.1 --cascade small,large --per-class
	holds '.metrics.thresholds | map(.source + " " + .class) | sort == ["large maybe", "large yes", "small maybe", "small yes"]'
	deliver
	export_follows_rule
}

@test "the result says when the last source alone would cover more" {
	two_sources
	# `small` leaves `large` a tenth of the corpus, which is too little to test.
	edit predictions.csv '{ $3 = $2 == "small" && substr($1, 2) % 10 == 0 ? "" : "yes"; $4 = 0.9 }'
	split_sample
	certify --error 0.02 --cascade small,large
	holds "says(\"Dev expects the last source, 'large', to cover more alone\")"
}

@test "an item keeps its fields when only one source's rows have them" {
	two_sources
	split_sample
	certify --error 0.05 --cascade small,large
	deliver
	sort export.csv >without.csv
	sed -i '1s/$/,text/; /,small,/s/^\([^,]*\).*/&,text of \1/; /,large,/s/$/,/' predictions.csv
	deliver
	contains "$(tally export.csv source)" large=
	cut -d, -f1-10 export.csv | sort | cmp - without.csv
	same "$(awk -F, 'NR > 1 && $11 != "text of " $1' export.csv)" ""
}
