#!/usr/bin/env bats
# lt-dist. Expected distances are from scipy.spatial.distance.jensenshannon, in base 2.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# opinions ITEMS [HEADER CELLS]: a machine that says "yes" of 500 items, with these further columns. On the first
# ITEMS, a, b and c say yes and d says no.
opinions() {
	seq 500 | sed "s/.*/i&,yes${3+,$3}/; 1i id,label${2+,$2}" >predictions.csv
	seq "$1" | sed 's/.*/i&,yes,&,a\ni&,yes,&,b\ni&,yes,&,c\ni&,no,&,d/; 1i id,label,draw,annotator' >answers.csv
}

compare() {
	lt-dist --labels answers.csv "$@" predictions.csv >result.jsonl
}

@test "the distance is to the p_ columns, or else to the label alone" {
	opinions 100 p_yes,p_no 0.6,0.4
	compare --check
	holds '.status == "met" and .kind == "distributional"' '.metrics.distance | near(0.13646158094593988)' \
		'.metrics | .items == 100 and .lower < .distance and .distance < .upper and .perfect_machine > 0'
	# Whichever two people make a half, one half is [1, 0] and the other [0.5, 0.5].
	holds '.metrics.noise_ceiling | near(0.5579230452841438)'
	opinions 100
	compare
	holds '.metrics.distance | near(0.3713830650016637)' 'says("its label alone")'
}

@test "equal distributions are at 0 and disjoint ones at 1, with an interval of some width" {
	opinions 40 p_yes,p_no 0.7500000000000001,0.2499999999999999
	compare
	holds '.metrics | .distance < 1e-7 and .lower == 0 and .upper > 0.01'
	for label in maybe ''; do
		opinions 40
		edit predictions.csv "{ \$2 = \"$label\" }"
		compare
		holds '.metrics | (.distance | near(1)) and .upper == 1 and .lower < 0.99'
	done
	holds 'says("On 40 items the machine has no answer")'
}

@test "--max-distance is met, insufficient or infeasible, at the confidence asked for" {
	opinions 40 p_yes,p_no 0.6,0.4
	compare --max-distance 0.3 --check
	holds '.status == "met"' 'says("within the limit of 0.3")' 'says("not logged")'
	compare --max-distance 0.2 --confidence 0.8 --check
	run -1 compare --max-distance 0.2 --confidence 0.99 --check
	holds '.status == "insufficient" and .projection.reachable and .projection.labels_needed > 40'
	compare --max-distance 0.137
	holds '.status == "insufficient" and .projection.reachable == false' 'says("the corpus has too few")'
	compare --max-distance 0.05
	holds '.status == "infeasible"' 'says("above the limit")'
	refused "--max-distance must be" compare --max-distance 2
}

@test "19 items, two answers to an item and blank labels are insufficient" {
	opinions 19
	compare
	holds '.status == "insufficient" and .metrics.upper == null and .projection.labels_needed == 20' 'says("there are 19")'
	opinions 50
	for change in '$4 > "b" { next }' '{ $2 = "" }'; do
		edit answers.csv "$change"
		compare
		holds '.status == "insufficient" and .metrics.distance == null and .metrics.items == 0'
	done
}

@test "skipped draws count at their worst, and never make it infeasible" {
	opinions 100 p_yes,p_no 0.75,0.25
	edit answers.csv '$3 <= 10 { $2 = "" } $3 > 10 && $3 <= 20 { next }'
	compare --max-distance 0.1
	holds '.status == "insufficient"' '.metrics | .upper > 0.2 and .lower == 0 and .sample.gaps == 20' 'says("20 skipped draws")'
}

@test "third answers that broke ties are left out, even while one is pending" {
	opinions 100
	edit answers.csv '$4 == "c" || $3 % 3 && $4 == "d" || $3 == 3 && $4 == "b" { next }'
	compare
	holds '.status == "insufficient" and .metrics.items == 0' 'says("break a tie were left out: 32")'
}

@test "unequal probabilities give no interval" {
	opinions 100
	sed -i 1s/draw/pi/ answers.csv
	edit answers.csv '{ $3 = $3 % 2 ? 0.1 : 0.5 }'
	compare
	holds '.status == "insufficient" and .metrics.upper == null' 'says("unequal probabilities")'
}

@test "p_ columns go by label, and others count only if they complete the distribution" {
	opinions 30 P_No,p_value,p_YES,p_name 0.4,0.01,0.6,text
	compare
	holds '.metrics.distance | near(0.13646158094593988)'
	opinions 30 p_yes,p_no,p_maybe 0.6,0.39,0.01
	compare
	holds '.metrics.distance | near(0.14885938334273377)'
	opinions 30 p_value 0.03
	compare
	holds '.metrics.distance | near(0.3713830650016637)' 'says("no p_ columns for the labels")'
	opinions 30 p_yes,p_no 0.6,
	compare
	holds '.metrics.distance | near(0.5753465560939771)' 'says("add up to less than 1")'
}

@test "a header may write a label's spaces and underscores otherwise" {
	for header in p_yes,p_no_way 'P Yes,P No Way'; do
		opinions 30 "$header" 0.6,0.4
		sed -i 's/,no,/,no way,/' answers.csv
		compare
		holds '.metrics.distance | near(0.13646158094593988)'
	done
}

@test "names match however their accents are encoded, and people with no group are counted" {
	opinions 30
	sed -i 's/,a$/,Zoë/' answers.csv
	printf 'annotator,age\nZoe\xcc\x88,very old\nb,very\xc2\xa0old\nc,very old\n' >people.csv
	compare --annotators people.csv --groups-by age
	holds '.metrics.groups | map([.group, .annotators]) == [["very old", 3]]' 'says("in no group: 1.")'
}

@test "a p_ cell that is no probability is refused with its row" {
	while read -r cells cause; do
		opinions 30 p_yes,p_no 0.6,0.4
		sed -i "8s/0.6,0.4/$cells/" predictions.csv
		refused "predictions.csv:8: " compare
		refused "$cause" compare
	done <<-EOF
		60,40 percentages
		-0.5,-0.9 log-probabilities
		NaN,0.4 'NaN'
		0.7,0.7 add up to 1.4
	EOF
}

@test "a group's figures use only its own answers" {
	opinions 50 p_yes,p_no 0.6,0.4
	printf 'annotator,age,town\na,young,\nb,young,\nc,young,\nd,old,\nabsent,other,Rome\n' >people.csv
	compare --annotators people.csv --groups-by age
	holds '.metrics.groups | map([.group, .annotators, .items]) == [["old", 1, 0], ["young", 3, 50]]' \
		'.metrics.groups | .[0].distance == null and (.[1].distance | near(0.48626412335275976))'
	compare --annotators people.csv --groups-by town
	holds '.metrics.groups == []' "says(\"Nobody who answered has a value in the annotators' column 'town'\")"
	refused "'colour'" compare --annotators people.csv --groups-by colour
	refused "needs --annotators" compare --groups-by age
	refused "needs --groups-by" compare --annotators people.csv
	echo a,old, >>people.csv
	refused "people.csv:7: annotator 'a' is already in the group 'young'" compare --annotators people.csv --groups-by age
}

@test "multipico-irony by gender" {
	need_data
	cd "$DATA/multipico-irony"
	RESULT=$BATS_TEST_TMPDIR/result.jsonl
	lt-dist --labels humans.csv.gz --annotators annotators.csv --groups-by gender predictions.csv.gz >"$RESULT"
	holds '.status == "met"' '.metrics | .items == 3635 and (.distance | near(0.23952494541971237))' \
		'.metrics.groups | map([.group, .items]) == [["female", 1501], ["male", 2000]]' \
		'.metrics.groups | (.[0].distance | near(0.27235993101428646)) and (.[1].distance | near(0.2664215350136178))'
}

@test "the same bytes for any order of rows, and from an index that kept the rows; the seed moves only what is resampled" {
	opinions 60 p_yes,p_no 0.6,0.4
	edit predictions.csv '{ $3 = NR % 10 / 10; $4 = 1 - $3 }'
	compare
	reversed answers.csv >other.csv
	reversed predictions.csv | lt-scan --labels other.csv | lt-dist --threads 3 --labels other.csv | cmp - result.jsonl
	lt-scan predictions.csv -o index
	refused "lt-scan --labels" lt-dist --labels answers.csv index
	lt-dist --seed 5 --labels answers.csv predictions.csv >>result.jsonl
	holds '.metrics.distance == $all[1].metrics.distance' '.scheme.seed != $all[1].scheme.seed'
}

@test "a cascade is compared by the source that its rule picks; scores have no distribution" {
	corpus 3000
	two_sources
	deal 1500 --source small --assign a,b,c --overlap 0.1
	lt-split sample.csv >answers.csv
	lt-certify --error 0.4 --cascade small,large --labels answers.csv predictions.csv >rule.jsonl
	refused "'large' and 'small'" compare
	compare --cascade small,large
	holds '.metrics.distance == 0' 'says("--result")'
	compare --result rule.jsonl
	holds '.metrics.distance > 0'
	scores
	refused "needs nominal or ordinal" lt-dist --family continuous --labels truth.csv predictions.csv
}

@test "draws that most of their people skipped count against the machine, here and in lt-alttest" {
	flat 2000 a
	awk 'BEGIN { print "id,annotator,label,draw"
		for (i = 1; i <= 200; i++) for (k = 1; k <= 3; k++) print "i" i ",p" k "," (i % 5 > 1 ? "a" : k == 1 + i % 3 ? "b" : "") "," i }' >sample.csv
	lt-dist --max-distance 0.1 --labels sample.csv predictions.csv >result.jsonl
	holds '.status == "insufficient"' '.metrics.sample.gaps == 80' '.metrics.upper > 80 / 200' '.projection.labels_needed == null' 'says("80 draws that too many people skipped")'
	lt-alttest --labels sample.csv predictions.csv >result.jsonl
	holds '.status == "insufficient"' '.metrics.sample.gaps == 80'
}
