#!/bin/sh
# Certifies and exports synthetic corpora of each given size, and prints the time for a row and the peak memory.
# 100 million rows need 2.5 GB of memory and 2 GB in TMPDIR. The programs must be on PATH.
set -eu

[ $# -ge 1 ] || {
	echo "usage: $0 ROWS..." >&2
	exit 2
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 2' INT TERM
cd "$folder"

# measure ROWS COMMAND...: the best time of three, and the most memory.
measure() {
	rows=$1
	shift
	for _ in 1 2 3; do
		rm -f labels.csv.gz
		env time -a -o times -f '%e %M' "$@"
	done
	awk -v job="$1" -v rows="$rows" '
		NR == 1 || $1 < seconds { seconds = $1 }
		$2 > kilobytes { kilobytes = $2 }
		END { printf "%-10s %10d %7.2f %6.0f %5.0f %5.0f\n", job, rows, seconds, 1e9 * seconds / rows,
			kilobytes * 1024 / 1e6, 32 + 24 * rows / 1e6 }' times
	rm times
}

printf '%-10s %10s %7s %6s %5s %5s\n' Program Rows Seconds ns/row MB Limit
for size; do
	awk -v rows="$size" 'BEGIN {
		split("negative neutral positive", labels)
		print "id,label,confidence"
		for (i = 0; i < rows; i++)
			printf "item-%09d,%s,0.%d\n", i, labels[1 + int(3 * rand())], 999999 - 500000 * rand() ^ 3
	}' | gzip -1 >predictions.csv.gz
	# The stand-in for people agrees with the machine wherever it is fairly sure.
	lt-sample -n 600 predictions.csv.gz -o drawn.csv
	gzip -dc predictions.csv.gz | awk -F, -v OFS=, '
		NR == FNR { if (NR == 1) print; else drawn[$1] = $3 OFS $4; next }
		$1 in drawn { print $1, ($3 > 0.6 ? $2 : "neutral"), drawn[$1] }' drawn.csv - >sample.csv
	measure "$size" lt-certify --check --error 0.05 --labels sample.csv predictions.csv.gz -o result.jsonl
	measure "$size" lt-export --check --result result.jsonl --labels sample.csv predictions.csv.gz -o labels.csv.gz
done
