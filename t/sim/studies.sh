#!/usr/bin/env bash
# Plays whole studies through the programs, and scores each export against the truth.
#
# usage: studies.sh CORPUS STUDIES LABELS ERROR HABIT [LT-CERTIFY OPTION...]
#
# CORPUS is a table of predictions with a field `truth`, which stands in for people. HABIT is `none`, `split`,
# `top-ups`, `skips`, or a way to label items outside the sample (see outside.awk). Study i has the seed i.
# Prints the studies, those met, those met with too many wrong labels, and the mean coverage.
set -euo pipefail
corpus=$1 studies=$2 size=$3 error=$4 habit=$5
shift 5
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# People who skip do so on the items that the machine gets wrong, which are the `hard` ones.
answer() {
	awk -F'\t' -v OFS='\t' -v habit="$habit" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 1 && !(habit == "skips" && $at["hard"]) { $at["label"] = $at["truth"] }
		{ print }' "$work/blank.tsv"
}

score() {
	awk -F'\t' -v error="$error" '
		NR == FNR { met = /"status":"met"/; sub(/.*"metrics":\{"coverage":/, ""); coverage = $0 + 0; next }
		FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; truth = at["truth"]; next }
		$5 == "accepted" { accepted++; wrong += $3 != $truth }
		END { print met, (wrong > error * accepted), coverage }' "$work/result.jsonl" "$work/export.tsv"
}

# The programs' warnings, such as that of a contract that is not met, matter only if one fails.
quietly() {
	"$@" --threads 1 2>"$work/stderr" || { cat "$work/stderr" >&2 && false; }
}

for ((seed = 1; seed <= studies; seed++)); do
	design=(--show truth)
	[ "$habit" != skips ] || design=(--show "truth,hard")
	[ "$habit" != top-ups ] || design+=(--uncertain)
	quietly lt-sample -n "$size" --seed "$seed" "${design[@]}" "$corpus" -o "$work/blank.tsv"
	answer >"$work/sample.tsv"
	labels=(--labels "$work/sample.tsv")
	case $habit in
	none | skips | top-ups) ;;
	split) quietly lt-split --seed "$seed" "$work/sample.tsv" -o "$work/sample.tsv" ;;
	*)
		awk -v habit="$habit" -f "$here/outside.awk" "$work/sample.tsv" "$corpus" >"$work/outside.tsv"
		labels+=(--labels "$work/outside.tsv")
		;;
	esac
	quietly lt-certify --error "$error" "$@" "${labels[@]}" "$corpus" >"$work/result.jsonl"
	quietly lt-export --result "$work/result.jsonl" "${labels[@]}" "$corpus" -o "$work/export.tsv"
	score
done | awk '{ met += $1; untrue += $2; coverage += $3 } END { print NR, met, untrue, coverage / NR }'
