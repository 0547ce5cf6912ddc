#!/usr/bin/env bats
# Samples from lt-sample, through lt-ppi. LT_SIM=full draws 2,000 of each design; the short form catches only gross
# faults. The corpus is synthetic.
# shellcheck disable=SC2016 # awk and jq expand their own $
load ../helpers

# cover SIZE BY [LT-SAMPLE OPTION...]: every 95% interval covers at least 93.5% of the time. The short form allows
# four standard errors.
cover() {
	local size=$1 by=$2 draws=40 grouping=()
	shift 2
	[ "${LT_SIM-}" != full ] || draws=2000
	[ -z "$by" ] || grouping=(--by "$by")
	corpus 1500
	# One class is rare, and the machine never gives it.
	edit truth.csv 'NR % 75 == 1 { $2 = "owl" }'
	for ((seed = 1; seed <= draws; seed++)); do
		lt-sample -n "$size" --seed "$seed" --threads 1 "$@" --answers truth.csv predictions.csv |
			lt-ppi --confidence 0.95 --threads 1 --scheme-labels cat,dog,fox,owl "${grouping[@]}" --labels - predictions.csv
	done >results.jsonl
	jq -r '.metrics.estimates[] | "\(.group // ""),\(.label),\(.lower // 2),\(.upper)"' results.jsonl >intervals.csv
	paste -d, truth.csv predictions.csv | awk -F, -v by="$by" -v draws="$draws" '
		NR == FNR { if (NR > 1) { group = by ? $6 : ""; items[group]++; truly[group, $2]++ } next }
		{ share = truly[$1, $2] / items[$1]; covered[$1, $2] += $3 <= share && share <= $4; width += $4 - $3 }
		END {
			least = 1
			for (key in covered) if (covered[key] / draws < least) least = covered[key] / draws
			printf "# %d draws, lowest coverage %.4f, mean width %.3f\n", draws, least, width / FNR
			exit !(FNR == draws * (by ? 8 : 4) && least >= (draws < 2000 ? 0.95 - 4 * sqrt(0.95 * 0.05 / draws) : 0.935))
		}' - intervals.csv >&3
}

@test "a uniform sample" {
	cover 100 ""
}

@test "top-ups of low confidence" {
	cover 200 "" --uncertain
}

@test "top-ups of a small group, by group" {
	cover 100 topic --by topic --min-per-group 15
}

@test "top-ups of a small group, for the whole corpus" {
	cover 100 "" --by topic --min-per-group 15
}
