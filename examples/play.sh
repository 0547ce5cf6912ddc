#!/bin/sh
# play.sh STUDY ANSWERS: runs a study until it asks for nothing more, and plays its people.
# ANSWERS is a TSV of all that they would say: id, schema, annotator (empty if they have no names) and label.
set -eu
study=$1 answers=$2

number=1
while :; do
	printf '\nlt-study run %s\n' "$study"
	lt-study run "$study"
	round=$(printf 'round-%03d' "$number")
	[ -f "$study/requests/$round.csv" ] || break
	awk 'NR == 1 { named = $4 == "annotator" }
		NR == FNR { asked[$1, $2, named ? $4 : ""] = 1; next }
		FNR == 1 || ($1, $2, $3) in asked' \
		FS=, "$study/requests/$round.csv" FS='\t' "$answers" >"$study/labels/$round.tsv"
	number=$((number + 1))
done
echo
