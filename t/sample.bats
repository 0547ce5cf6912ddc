#!/usr/bin/env bats
# lt-sample: which items it draws, and how it deals them out.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $stderr
load helpers

@test "a sample is n distinct items, numbered, with an empty label and pi = n/N" {
	corpus
	lt-sample -n 50 --seed 7 predictions.csv >sample.csv
	same "$(sed -n 1p sample.csv)" id,label,draw,pi,topic
	same "$(column_of sample.csv draw)" "$(seq 50)"
	same "$(tally sample.csv label) $(tally sample.csv pi)" "=50 0.025=50"
	same "$(column_of sample.csv id | sort -u | grep -cxFf <(column_of predictions.csv id))" 50
}

@test "a larger sample contains the smaller, and another seed draws others" {
	corpus
	ids() { lt-sample "$@" predictions.csv | column_of - id; }
	same "$(ids -n 200 --seed 7 | sed 50q)" "$(ids -n 50 --seed 7)"
	# The two share 50 * 50 / 2000 = 1.25 items on average.
	(($({ ids -n 50 --seed 7 && ids -n 50 --seed 8; } | sort -u | wc -l) > 90))
}

@test "bare items, pipes, gzip, JSONL and several files give the same draws" {
	corpus
	lt-sample -n 50 predictions.csv >sample.csv
	cut -d, -f1,4 predictions.csv | gzip | lt-sample -n 50 | cmp - sample.csv
	sed 1000q predictions.csv >first.csv
	sed 2,1000d predictions.csv >second.csv
	lt-sample -n 50 second.csv - <first.csv | cmp - sample.csv
	lt-sample -n 50 predictions.csv -o sample.jsonl.gz
	same "$(gzip -dc sample.jsonl.gz | jq -r '[.id, .label, .draw, .pi, .topic] | join(",")')" "$(sed 1d sample.csv)"
}

@test "a sample larger than the corpus is all of it" {
	corpus 20
	lt-sample -n 50 --uncertain predictions.csv >sample.csv 2>stderr
	contains "$(cat stderr)" "only 20 items"
	same "$(tally sample.csv pi)" 1=20
}

@test "--by fills small groups with top-ups that have no draw" {
	corpus
	lt-sample -n 100 predictions.csv >plain.csv
	lt-sample -n 100 --by topic --min-per-group 15 <predictions.csv >sample.csv
	contains "$(tally sample.csv topic)" "rare=15 "
	same "$(sed 101q sample.csv | cut -d, -f1,3)" "$(cut -d, -f1,3 plain.csv)"
	same "$(sed 1,101d sample.csv | cut -d, -f3,5 | sort -u)" ,rare
	contains "$(lt-sample -n 100 --by topic predictions.csv | tally - topic)" "rare=10 "
	refused "needs --by" lt-sample -n 5 --min-per-group 3 predictions.csv
	refused "'subject'" lt-sample -n 5 --by subject predictions.csv
}

@test "--uncertain spends half of n on the least confident quarter" {
	corpus
	lt-sample -n 100 --uncertain predictions.csv >sample.csv
	same "$(column_of sample.csv draw | grep .)" "$(seq 50)"
	same "$(awk -F, '$3 == "" && substr($1, 2) + 0 <= 500' sample.csv | wc -l) $(wc -l <sample.csv)" "50 101"
	refused "needs confidences" lt-sample -n 5 --uncertain truth.csv
}

# Items with one pi are picked, between them, at that rate. A count of picks without replacement varies less than
# a binomial one, so 4.5 of the latter's deviations is a generous margin; one item's count gets 5.5.
pi_is_the_frequency() {
	local kinds=$1 seeds=150
	shift
	awk 'BEGIN { print "id,label,confidence,group"; for (i = 1; i <= 60; i++) print i ",a," i / 60 "," (i % 6 ? "big" : "small") }' >items.csv
	for ((seed = 1; seed <= seeds; seed++)); do
		echo "lt-sample -n 12 --seed $seed --threads 1 $* items.csv"
	done | sh -e >samples.csv
	awk -F, -v seeds="$seeds" -v kinds="$kinds" '
		function far(count, trials, p, deviations) { return (count - trials * p) ^ 2 > deviations ^ 2 * trials * p * (1 - p) }
		$1 == "id" { sample++; next }
		last[$1] == sample || ($1 in pi && pi[$1] != $4) { faults++ }
		{ pi[$1] = $4; picks[$1]++; last[$1] = sample }
		END {
			for (id in pi) {
				faults += far(picks[id], seeds, pi[id], 5.5)
				items[pi[id]]++; total[pi[id]] += picks[id]; seen++
			}
			for (p in items) {
				print items[p] " items with pi " p " were picked at the rate " total[p] / items[p] / seeds
				faults += far(total[p], items[p] * seeds, p, 4.5); kinds--
			}
			exit faults || kinds || seen != 60
		}' samples.csv
}

@test "pi is the frequency of inclusion with --by" {
	pi_is_the_frequency 2 --by group --min-per-group 4
}

@test "pi is the frequency of inclusion with --uncertain" {
	pi_is_the_frequency 2 --uncertain
}

@test "pi is the frequency of inclusion with both" {
	pi_is_the_frequency 4 --by group --min-per-group 4 --uncertain
}

@test "--assign deals rows out in turn" {
	corpus
	same "$(lt-sample -n 7 --assign ann,bo,cy predictions.csv | column_of - annotator | paste -sd' ')" \
		"ann bo cy ann bo cy ann"
}

@test "--overlap gives a share of the items to k different people" {
	corpus
	lt-sample -n 1000 --assign a,b,c,d --overlap 0.3 --overlap-k 2 predictions.csv >sample.csv
	same "$(cut -d, -f1,3 sample.csv | sort | uniq -d)" ""
	same "$(column_of sample.csv id | uniq -c | awk '{ print $1 }' | sort -u | paste -sd' ')" "1 2"
	near "$(column_of sample.csv id | uniq -d | wc -l)" 300 60 # four binomial deviations
	same "$(lt-sample -n 10 --assign a,b,c --overlap 1 predictions.csv | tally - annotator)" "a=10 b=10 c=10"
	refused "needs 3 people" lt-sample -n 5 --assign a,b --overlap 0.5 --overlap-k 3 predictions.csv
	refused "names 'a' twice" lt-sample -n 5 --assign a,a predictions.csv
}

@test "--answers fills the drawn rows, and counts those that are left" {
	corpus
	draw 30
	same "$(cut -d, -f1,2 sample.csv | grep -cxFf truth.csv)" 31
	lt-sample -n 50 --answers sample.csv predictions.csv >larger.csv 2>stderr
	contains "$(cat stderr)" "20 rows of the sample still need an answer"
	same "$(sed 31q larger.csv | cut -d, -f1-3)" "$(cut -d, -f1-3 sample.csv)"
	same "$(sed 1,31d larger.csv | cut -d, -f2 | sort -u)" ""
}

@test "--answers keeps who answered, and whether they saw the machine" {
	printf 'id\nx\n' >items.csv
	printf 'id,label,annotator,saw_machine\nx,cat,ann,yes\n' >old.csv
	same "$(lt-sample -n 1 --answers old.csv --assign ann,bo --overlap 1 items.csv 2>stderr)" \
		$'id,label,annotator,draw,pi,saw_machine\nx,cat,ann,1,1,true\nx,,bo,1,1,'
}

@test "--answers does not turn a second opinion into a sampled answer" {
	flat
	draw 100
	edit sample.csv '$3 <= 20 { $2 = "no" }'
	awk -F, 'NR == 1 { print "id,label" } $2 == "no" { print $1 ",yes" }' sample.csv >review.csv
	lt-sample -n 100 --answers sample.csv --answers review.csv predictions.csv | cmp - sample.csv
}

@test "-o replaces a blank sample, but not answers that are nowhere else" {
	corpus
	lt-sample -n 10 predictions.csv -o sample.csv
	lt-sample -n 20 --answers truth.csv predictions.csv -o sample.csv
	lt-sample -n 30 --answers truth.csv predictions.csv -o sample.csv
	refused "sample.csv:2: the file holds answers" lt-sample -n 40 predictions.csv -o sample.csv
	edit sample.csv '$3 == 5 { $2 = "owl" }'
	refused "sample.csv:6: the file holds answers" lt-sample -n 40 --answers truth.csv predictions.csv -o sample.csv
	edit sample.csv '$3 == 1 { $3 = "first" }'
	refused "may hold answers" lt-sample -n 40 predictions.csv -o sample.csv
	same "$(wc -l <sample.csv)" 31
	printf 'id,label,draw\ni1,caf\xe9,1\n' >sample.csv
	refused "holds answers" lt-sample -n 40 predictions.csv -o sample.csv
}

@test "an item is drawn once for all its sources, and once for each schema" {
	awk 'BEGIN { print "id,schema,source,label"; for (i = 0; i < 400; i++) print int(i / 4) ",s" i % 2 ",m" int(i / 2) % 2 ",a" }' >items.csv
	lt-sample -n 10 items.csv >sample.csv
	same "$(tally sample.csv schema) $(tally sample.csv pi)" "s0=10 s1=10 0.1=20"
	same "$(lt-sample -n 10 --schema s1 --source m0 items.csv)" "$(grep -v ,s0, sample.csv)"
	refused "no rows have the schema 's2'" lt-sample -n 10 --schema s2 items.csv
	refused "no rows have the source 'm2'" lt-sample -n 10 --cascade m0,m2 items.csv
}
