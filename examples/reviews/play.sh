#!/bin/sh
# play.sh STUDY ANSWERS: runs a study until it asks for nothing more.
# A table of synthetic answers, with the columns id and label, stands in for people.
set -eu
study=$1 answers=$2

number=1
while :; do
	printf '\nlt-study run %s\n' "$study"
	lt-study run "$study"
	round=$(printf 'round-%03d.csv' "$number")
	[ -f "$study/requests/$round" ] || break
	awk -F, 'NR == FNR { row[$1] = $0; next } { print FNR == 1 ? "id,label" : row[$1] }' \
		"$answers" "$study/requests/$round" >"$study/labels/$round"
	number=$((number + 1))
done
