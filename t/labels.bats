#!/usr/bin/env bats
# Which of people's labels count, and for what.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $stderr
load helpers

# id_of DRAW
id_of() {
	awk -F, -v draw="$1" '$3 == draw { print $1; exit }' sample.csv
}

# exported ID: its label, origin and status.
exported() {
	grep "^$1," export.csv | cut -d, -f3-5
}

# labels_for CONDITION: a labels table from truth.csv. In the awk condition, i is an item's number, and `drawn`
# whether the sample has it.
labels_for() {
	awk -F, "NR == FNR { sampled[\$1]; next } { i = substr(\$1, 2) + 0; drawn = \$1 in sampled } FNR == 1 || ($1)" \
		sample.csv truth.csv
}

@test "a blank row before the last answer is a gap: an error, named, and left pending" {
	flat
	draw 200
	edit sample.csv '$3 == 3 || $3 == 50 { $2 = "" }'
	certify --error 0.05
	holds '.status == "met" and .labels_used == 198' '.metrics.thresholds[0] | .n == 200 and .errors == 2' \
		'says("2 skipped draws (gaps at 3, 50) counted against the machine")'
	deliver
	export_follows_rule
	same "$(exported "$(id_of 3)")" ,,pending
}

@test "a deleted row is an error in every set" {
	corpus
	draw 300
	certify --error 0.1
	edit sample.csv '$3 == 7 { next }'
	lt-certify --error 0.1 --labels sample.csv predictions.csv >>result.jsonl
	holds '$all[1] | says("1 skipped draw (gap at 7)")' '.metrics.curve[0].errors == 0' \
		'$all[1].metrics.curve | all(.errors >= 1)' '$all[1].metrics.curve[-1].n == 300'
}

@test "blank rows after the last answer are not in the sample yet" {
	flat
	draw 200
	edit sample.csv '$3 > 100 { $2 = "" }'
	certify --error 0.05
	holds '.labels_used == 100 and .metrics.sample.gaps == 0 and .metrics.delivered_by_source.model == 1900' \
		'.notes | length == 1'
}

@test "gaps alone never make a contract infeasible" {
	flat
	draw 400
	edit sample.csv '$3 % 4 == 1 { $2 = "" } $3 % 4 == 2 { next }'
	certify --error 0.05
	holds '.status == "insufficient"' 'says("until the skipped draws are answered")' 'says("200 skipped draws (gaps at 1, 2, 5,")'
}

@test "without a draw column blank rows are unsampled, and the result says that skips went unchecked" {
	flat
	draw 200
	edit sample.csv '$3 <= 50 { $2 = "" }'
	cut -d, -f1,2 sample.csv >edited && mv edited sample.csv
	certify --error 0.05
	holds '.status == "met" and .labels_used == 150' 'says("skipped items could not be checked")'
}

@test "answers may come in files of their own" {
	corpus
	draw 300
	certify --error 0.1
	lt-sample -n 300 predictions.csv >blank.csv
	cut -d, -f1,2 sample.csv | sed 100q >first.csv
	cut -d, -f1,2 sample.csv | sed 2,100d >second.csv
	lt-certify --error 0.1 --labels second.csv --labels blank.csv --labels first.csv predictions.csv | cmp - result.jsonl
}

@test "a sample combines with a larger one of its seed, and not with one of another" {
	corpus
	draw 100 && mv sample.csv small.csv
	draw 100 --seed 1 && mv sample.csv other.csv
	draw 300
	certify --error 0.1
	edit sample.csv '$3 <= 100 { $2 = "" }'
	lt-certify --error 0.1 --labels small.csv --labels sample.csv predictions.csv | cmp - result.jsonl
	refused "only if they have the same seed" certify --error 0.1 --labels other.csv
}

@test "a sample of a smaller corpus is refused, and one that was cut short is not" {
	flat 1500
	draw 100 --seed 20270104
	head -51 sample.csv >half.csv
	lt-certify --error 0.05 --labels half.csv predictions.csv >result.jsonl
	holds '.status == "met"' 'says("the sample is of") | not'
	for items in 2000 3000; do
		flat $items
		refused "a sample of 1,500 items, and the predictions have" certify --error 0.05
	done
}

@test "with a seed that cannot be guessed, a sample that may be either gets a note" {
	flat 1500
	draw 100 --seed 9876543210
	flat 2000
	refused "a sample of 1,500 items" certify --error 0.05
	flat 3000
	certify --error 0.05
	holds 'says("the sample is of 1,500 items, and the predictions have 3,000")'
}

@test "an export is not people's labels, and answers typed into its pending rows are not blind" {
	corpus
	draw 300
	certify --error 0.05
	deliver
	refused "this is an export" lt-sample -n 900 --answers export.csv predictions.csv
	refused "this is an export" lt-certify --error 0.05 --labels export.csv predictions.csv
	awk -F, -v OFS=, 'NR == 1; $5 == "pending" && typed++ < 7 { $3 = "cat"; print }' export.csv >typed.csv
	deliver --labels typed.csv
	same "$(column_of export.csv saw_machine | grep -c true)" 7
}

@test "a sample that grows keeps its dev labels dev" {
	corpus
	draw 300 --seed 4
	lt-split --seed 7 sample.csv >old.csv
	lt-sample -n 400 --seed 4 --answers old.csv --answers truth.csv predictions.csv >sample.csv
	same "$(column_of sample.csv split | head -300)" "$(column_of old.csv split)"
	refused "with the seed that it had before" certify --error 0.05
	run --separate-stderr lt-split --seed 8 sample.csv
	contains "$stderr" "were dev are now cert"
	run --separate-stderr lt-split --seed 7 sample.csv
	same "$stderr" ""
}

@test "lt-sample --answers notices another seed, and ids that were changed" {
	corpus
	draw 30 --seed 4
	run -0 --separate-stderr lt-sample -n 40 --answers sample.csv predictions.csv
	contains "$stderr" "give the same --seed"
	printf 'id,label\n7,a\n8,a\n' >predictions.csv
	printf 'id,label\n7.0,a\n' >answers.csv
	refused "'7.0' looks like their '7'" lt-sample -n 2 --answers answers.csv predictions.csv
}

@test "an answer given after seeing the machine's is exported, but leaves its draw a gap" {
	flat
	draw 200
	sed -i '1s/$/,saw_machine/' sample.csv
	edit sample.csv '{ $5 = $3 == 9 ? "TRUE" : "FALSE" }'
	certify --error 0.05
	holds '.labels_used == 199 and .metrics.thresholds[0].errors == 1' 'says("gap at 9")'
	deliver
	same "$(grep "^$(id_of 9)," export.csv | cut -d, -f3-5,10)" yes,human,human,true
}

@test "a second opinion on the sample's disagreements does not change the test" {
	flat
	draw 200
	edit sample.csv '$3 <= 20 { $2 = "no" }'
	certify --error 0.05
	awk -F, 'NR == 1 { print "id,label" } $2 == "no" { print $1 ",yes"; print $1 ",yes" }' sample.csv >review.csv
	lt-certify --error 0.05 --labels sample.csv --labels review.csv predictions.csv | cmp - result.jsonl
	deliver --labels review.csv
	same "$(exported "$(id_of 1)")" yes,human,human
}

@test "outside labels that ignore the sample leave the corpus and the sample" {
	flat
	draw 200
	labels_for 'i <= 500' >outside.csv
	certify --error 0.05 --labels outside.csv
	both=$(labels_for 'i <= 500 && drawn' | sed 1d | wc -l)
	holds ".metrics.sample.outside == 500 and .labels_used == 200 - $both" '.metrics.thresholds[0].items == 1500' \
		'says("left the corpus before the test: 500")'
	deliver --labels outside.csv
	same "$(tally export.csv status)" "accepted=$((1300 + both)) human=$((700 - both))"
	refused "give the same --labels" deliver
}

@test "outside labels that avoid the sample stay, and the test allows for the fewer items delivered" {
	flat
	draw 200
	edit sample.csv '$3 <= 2 { $2 = "no" }'
	labels_for '!drawn && ++count <= 900' >outside.csv
	certify --error 0.05 --labels outside.csv
	# SciPy: hypergeom.cdf(2, 2000, floor(0.05 * 900) + 2 + 1, 200). Without them it would pass, at 0.003.
	holds '.metrics.sample | .outside == 0 and .untested == 900' '.status == "insufficient"' \
		'.metrics.curve[0].p | near(0.12582740880465257)'
}

@test "a review of the sample's disagreements cannot hide among other outside labels" {
	flat
	draw 200
	edit sample.csv '$3 <= 12 { $2 = "no" }'
	# Half of the sample and half of the rest, as chance would have it; but 11 of the 12 errors.
	{ labels_for '!drawn && ++count <= 900' && awk -F, '$3 > 1 && $3 <= 101 { print $1 ",yes" }' sample.csv; } >outside.csv
	certify --error 0.05 --labels outside.csv
	holds '.status != "met"' '.metrics.curve[0] | .n == 200 and .errors == 12'
}

@test "nor among many other errors, if it leaves the sample none" {
	flat
	draw 200
	edit sample.csv '$3 <= 20 { $2 = "no" }'
	{ labels_for '!drawn && ++count <= 180' | sed s/yes/no/ && grep ,no, sample.csv | cut -d, -f1,2; } >outside.csv
	certify --error 0.05 --labels outside.csv
	holds '.status != "met"' '.metrics.curve[0] | .n == 200 and .errors == 20'
}

@test "top-ups keep people's label, and only the numbered draws test" {
	corpus
	draw 400 --uncertain --by topic --min-per-group 20
	certify --error 0.1
	holds '.status == "met" and .labels_used == 200' ".metrics.sample.untested == $(wc -l <sample.csv) - 201"
	deliver
	export_follows_rule
}

@test "several answers resolve by majority, and a person's later answer replaces their earlier one" {
	flat 100
	printf '%s\n' id,label,annotator i1,no,ann i1,yes,bo i1,no,cy i2,no,ann i2,no,ann i2,yes,ann >sample.csv
	certify --threshold 0.5
	holds 'says("1 of 2 such labels were wrong")'
	deliver
	same "$(exported i1) $(exported i2)" "no,human,human yes,human,human"
}

@test "a tie goes by lot, whatever the order of rows or the machine's answer" {
	flat 400
	awk 'BEGIN { print "id,label,annotator"; for (i = 1; i <= 400; i++) print "i" i ",yes,ann\ni" i ",no,bo" }' >sample.csv
	outcome() { certify --threshold 0.5 && deliver && column_of export.csv label; }
	outcome >first.txt
	holds 'says("tied on 400 items")' ".metrics.thresholds[0].errors == $(grep -c no first.txt)"
	near "$(grep -c no first.txt)" 200 40 # four binomial deviations
	reversed sample.csv | cut -d, -f1,2 >edited && mv edited sample.csv
	outcome | cmp - first.txt
	flat 400 no
	outcome | cmp - first.txt
}

@test "one sheet with --column human= stands in for --labels" {
	corpus
	draw 300
	cut -d, -f1,2 sample.csv >edited && mv edited sample.csv
	certify --error 0.1
	deliver
	awk -F, 'NR == FNR { gold[$1] = $2; next } { print $0 "," (FNR == 1 ? "gold" : gold[$1]) }' sample.csv predictions.csv >sheet.csv
	lt-certify --error 0.1 --column human=gold <sheet.csv | cmp - result.jsonl
	lt-export --result result.jsonl --column human=gold sheet.csv | cmp - export.csv
	lt-sample -n 5 --column human=gold sheet.csv | cmp - <(lt-sample -n 5 predictions.csv)
}

@test "labels that are plainly not random are refused" {
	corpus
	awk -F, 'NR == 1 || NR > 1800' truth.csv >sample.csv
	refused "not a random sample of the predictions: 100% of them have a confidence from about" certify --error 0.1
	contains "${stderr:?}" "draw one with: lt-sample"
	awk -F, 'NR == 1 || NR % 12 == 1' truth.csv >sample.csv
	refused "have the machine label 'cat', against 33.3% of the corpus" certify --error 0.1
}

@test "a skew that pi explains is not refused, but its sets are not tested" {
	corpus
	awk -F, 'NR == 1 { print "id,label,pi" } NR > 1 && NR % (NR % 3 == 1 ? 2 : 20) == 0 { print $0 "," (NR % 3 == 1 ? 0.5 : 0.05) }' \
		truth.csv >sample.csv
	certify --error 0.1
	holds '.status == "insufficient"' 'says("drawn with unequal probabilities")'
}

@test "a pi of 0, above 1 or missing is refused with its row" {
	flat
	draw 20
	for pi in 0 1.5 ""; do
		edit sample.csv "NR == 5 { \$4 = \"$pi\" }"
		refused "sample.csv:5: column 'pi'" certify --error 0.1
	done
}

@test "labelled ids that the predictions lack are refused, with a count, examples and the likely cause" {
	printf '%s\n' id,label 7,a 008,a 123456789012345678,a >predictions.csv
	labels() { printf '%s\n' id,label "$@" >sample.csv; }
	labels 7,a x,a y,a
	refused "sample.csv:3: 2 labelled ids are not in the predictions, such as 'x' and 'y'" certify --error 0.1
	labels 7.0,a
	refused "'7.0' looks like their '7'" certify --error 0.1
	labels 8,a
	refused "'8' looks like their '008'" certify --error 0.1
	labels 1.23E+17,a
	refused "a spreadsheet rounded" certify --error 0.1
}
