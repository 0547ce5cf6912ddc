#!/usr/bin/env bats
# lt-resolve, and --truth in the programs that resolve through the same code.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

# resolved ROWS [OPTION...]: the rows that lt-resolve makes of "id,annotator,label ...".
resolved() {
	tr ' ' '\n' <<<"id,annotator,label $1" | lt-resolve "${@:2}" | sed 1d | paste -sd' '
}

# same_claim OPTION...: lt-certify and lt-ppi make the same of sample.csv and of its resolved form.
same_claim() {
	lt-resolve "$@" sample.csv -o resolved.csv
	for labels in sample resolved; do
		{
			lt-certify --error 0.2 "$@" --labels $labels.csv predictions.csv
			lt-ppi "$@" --labels $labels.csv predictions.csv
		} | jq -c 'del(.notes, .metrics.people_disagreement)' >$labels.jsonl
	done
	diff sample.jsonl resolved.jsonl
}

# careless: sample.csv from two people who are right and three who each say "cat" on two items in three.
careless() {
	corpus 900
	awk -F, -v OFS=, 'NR == 1 { print $0, "annotator"; next }
		NR % 2 { for (p = 0; p < 5; p++) print $1, (p < 2 || int(NR / 6 + p * (NR % 5)) % 3 == 0 ? $2 : "cat"), "p" p }' \
		truth.csv >sample.csv
}

wrong_in() {
	paste -d, <(column_of "$1" id) <(column_of "$1" label) | grep -v ',$' | grep -vcxFf truth.csv || true
}

@test "the majority, with its share; a later answer replaces an earlier one" {
	same "$(resolved "10,a,x 10,b,y 10,c,y 9,a,x 9,a,z")" "9,z,1,1,false 10,y,3,0.6667,false"
	same "$(resolved "")" ""
}

@test "ties are marked, and go the same way in any order of rows, but not for every item or seed" {
	seq 60 | sed 's/.*/&,x\n&,y/; 1i id,label' >answers.csv
	lt-resolve answers.csv -o resolved.csv
	same "$(tally resolved.csv tied)" true=60
	same "$(column_of resolved.csv label | sort -u | paste -sd,)" x,y
	reversed answers.csv | lt-resolve | cmp - resolved.csv
	lacks "$(lt-resolve --seed 1 answers.csv)" "$(<resolved.csv)"
}

@test "spellings of one label vote together, and the same one stands in any order" {
	same "$(resolved "1,,1.0 1,,1 1,,2 2,,True 2,,true 2,,no")" "1,1,3,0.6667,false 2,true,3,0.6667,false"
	same "$(resolved "1,,2 1,,1 1,,1.0 2,,no 2,,true 2,,True")" "1,1,3,0.6667,false 2,true,3,0.6667,false"
	same "$(resolved "1,a,Cat 1,b,cat 1,c,dog" --scheme-labels CAT,dog)" "1,CAT,3,0.6667,false"
	refused ":2: 'kat' is not one of" lt-resolve --scheme-labels cat,dog <<<$'id,label\n1,kat'
}

@test "the median on a scale, and the medoid of sets" {
	same "$(resolved "1,a,1 1,b,2 1,c,100 2,a,1 2,b,2" --family continuous)" "1,2,3,0.6667,false 2,1.5,2,1,false"
	same "$(resolved "1,a,low 1,b,mid 1,c,high" --family ordinal --scheme-labels low,mid,high)" "1,mid,3,0.3333,false"
	jq -nc '{id: 1, label: (["a"], ["a", "b"], ["b", "a", "c"])}, {id: 2, label: ([], null)}, {id: 3, label: ("a", ["a"], ["b"])}' |
		lt-resolve >result.jsonl
	holds '$all | map([.label, .answers]) == [[["a", "b"], 3], [[], 1], [["a"], 3]]'
	refused "needs nominal or ordinal" lt-resolve --family continuous --truth dawid_skene <<<$'id,label\n1,1'
}

@test "each schema is resolved by itself" {
	printf 'id,schema,label\n1,tone,x\n1,kind,y\n' >answers.csv
	same "$(lt-resolve answers.csv | cut -d, -f1-3 | paste -sd' ')" "id,schema,label 1,kind,y 1,tone,x"
	same "$(lt-resolve --schema tone answers.csv | sed 1d)" 1,tone,x,1,1,false
}

@test "Dawid-Skene sees through careless people, also in lt-certify and lt-export" {
	careless
	lt-resolve sample.csv -o majority.csv
	lt-resolve --truth dawid_skene sample.csv -o weighed.csv
	(($(wrong_in majority.csv) > 20))
	same "$(wrong_in weighed.csv)" 0
	reversed sample.csv | lt-resolve --truth dawid_skene | cmp - weighed.csv
	certify --error 0.3 --truth dawid_skene
	deliver
	awk -F, 'NR == 1 || $4 == "human"' export.csv >human.csv
	same "$(wc -l <human.csv) $(wrong_in human.csv)" "$(wc -l <weighed.csv) 0"
	same_claim --truth dawid_skene
}

@test "Dawid-Skene leaves single answers as they are, even of a rare class" {
	seq 3000 | awk '{ print $1 "," ($1 % 1000 ? "usual" : $1 == 1000 ? "lone" : "rare") }' | sed '1i id,label' >answers.csv
	lt-resolve --truth dawid_skene answers.csv | cut -d, -f1,2 | cmp - answers.csv
}

@test "the output makes the same claim: with top-ups, a split, gaps, deleted rows and answers that saw the machine" {
	corpus
	deal 300 --uncertain --assign a,b,c --overlap 0.5
	lt-split sample.csv | sed '1s/$/,saw_machine/; 2,$s/$/,/' >edited
	mv edited sample.csv
	edit sample.csv '$3 == 5 { $2 = "" } $3 == 6 { next } $3 == 7 { $NF = 1 } NR % 11 == 0 && $2 != "" { $2 = "dog" }'
	same_claim
	RESULT=resolved.jsonl holds '.metrics.sample.gaps == 3'
}

@test "the output makes the same claim: with ties, where people's spelling is not the machine's" {
	corpus 600
	deal 300 --assign a,b --overlap 1 --overlap-k 2
	edit sample.csv '{ $2 = NR % 4 ? toupper($2) : "DOG" }'
	same_claim
}

@test "the output makes the same claim: with a user's own pi and blank rows, and with a sheet whose ids were lost" {
	corpus 600
	draw 300
	cut -d, -f1,2,4 sample.csv >edited
	mv edited sample.csv
	edit sample.csv 'NR % 9 == 0 { $2 = "" }'
	same_claim
	draw 300 --sheet
	edit sample.csv '{ $1 = "1.23E+17" }'
	same_claim
}

@test "labels from outside a sample are not mixed into it" {
	corpus 100
	draw 50
	refused "was sampled, and also labelled outside" lt-resolve sample.csv truth.csv
	awk -F, 'NR == FNR { drawn[$1]; next } FNR == 1 || !($1 in drawn)' sample.csv truth.csv >others.csv
	refused "resolve labels that were not sampled by themselves" lt-resolve sample.csv others.csv
}

@test "Dawid-Skene keeps a rare class that nobody disputed" {
	awk 'BEGIN { print "id,annotator,label"
		for (i = 0; i < 600; i++) for (k = 0; k < (i < 30 ? 3 : 1); k++) print i ",p" (int(i / 7) + k) % 10 "," (i % 20 == 7 ? "rare" : "usual") }' >answers.csv
	lt-resolve --truth dawid_skene answers.csv >resolved.csv
	same "$(tally resolved.csv label)" "rare=30 usual=570"
}

@test "an ordinal label that is not a number needs a listed scale" {
	printf 'id,annotator,label\n1,a,1\n1,b,2\n1,c,oops\n' >answers.csv
	refused "answers.csv:4: 'oops' is not a number" lt-resolve --family ordinal answers.csv
}

@test "R's NA does not outvote an answer, unless it is listed as a label" {
	printf '%s\n' id,annotator,label 1,a,cat 1,b,NA 1,c,NA >answers.csv
	refused "'NA' may be a label or a blank" lt-resolve answers.csv
	lt-resolve --scheme-labels cat,NA answers.csv >resolved.csv
	same "$(column_of resolved.csv label)" NA
}
