# What the whole-program tests share. All the data that they make are synthetic.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $output and $stderr
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/../shared/data

setup() {
	set -o pipefail
	export LC_ALL=C
	cd "$BATS_TEST_TMPDIR" || return
}

need_data() {
	[ -d "$DATA" ] || skip "../shared/data is absent"
}

# corpus [ITEMS]: predictions.csv and truth.csv. Item i is of class i mod 3, and its confidence rises with i. The
# machine is wrong on every other item of the first fifth, and on one in 97 of the rest. One topic in 50 is rare.
corpus() {
	awk -v n="${1:-2000}" 'BEGIN {
		split("cat dog fox", class)
		print "id,label,confidence,topic" >"predictions.csv"
		print "id,label" >"truth.csv"
		for (i = 1; i <= n; i++) {
			wrong = i % (i <= n / 5 ? 2 : 97) == 0
			printf "i%d,%s,%.5f,%s\n", i, class[i % 3 + 1], 0.4 + 0.6 * i / n, i % 50 ? "usual" : "rare" >"predictions.csv"
			print "i" i "," class[(i + wrong) % 3 + 1] >"truth.csv"
		}
	}'
}

# flat [ITEMS [LABEL]]: the same files for a machine that always gives one label, sure and right.
flat() {
	seq "${1:-2000}" | LABEL=${2:-yes} awk '
		BEGIN { print "id,label,confidence" >"predictions.csv"; print "id,label" >"truth.csv" }
		{ print "i" $1 "," ENVIRON["LABEL"] ",1" >"predictions.csv"; print "i" $1 "," ENVIRON["LABEL"] >"truth.csv" }'
}

# draw N [OPTION...]: sample.csv, answered from truth.csv. Its columns begin id,label,draw,pi.
draw() {
	lt-sample -n "$@" --answers truth.csv predictions.csv >sample.csv
}

# deal N OPTION...: likewise for a sample with --assign, of which everyone gives the truth. The columns are
# id,label,draw,pi,annotator.
deal() {
	lt-sample -n "$@" predictions.csv | awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next }
		FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		{ print $1, truth[$1], $at["draw"], $at["pi"], $at["annotator"] }' truth.csv - >sample.csv
}

# scores [ITEMS]: the same files for scores from 0 to 0.9, of which the machine's are 0.1 too high.
scores() {
	seq "${1:-2000}" | awk '
		BEGIN { print "id,label" >"predictions.csv"; print "id,label" >"truth.csv" }
		{ print "i" $1 "," ($1 % 10 + 1) / 10 >"predictions.csv"; print "i" $1 "," $1 % 10 / 10 >"truth.csv" }'
}

# two_sources: predictions.csv gains the source `large`, which gives the truth. The old rows are `small`.
two_sources() {
	awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next }
		FNR == 1 { print $0, "source"; next }
		{ print $0, "small"; $2 = truth[$1]; $3 = 1; print $0, "large" }' truth.csv predictions.csv >edited
	mv edited predictions.csv
}

# graded_sources: `small` is the machine of `corpus`. `large` has its confidences in another order, and is wrong on
# every other item of its own least confident fifth.
graded_sources() {
	corpus 2000
	awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next }
		FNR == 1 { print $0, "source"; next }
		{
			print $0, "small"
			rank = FNR * 777 % 2000
			print $1, (rank < 400 && rank % 2 ? "owl" : truth[$1]), 0.4 + 0.6 * rank / 2000, $4, "large"
		}' truth.csv predictions.csv >edited
	mv edited predictions.csv
}

# edit FILE PROGRAM: runs awk on each row but the header, and keeps what it leaves. `next` drops a row.
edit() {
	awk -F, -v OFS=, "NR == 1 { print; next } $2
		{ print }" "$1" >edited
	mv edited "$1"
}

# reversed FILE: the header, then the rows from last to first.
reversed() {
	sed -n 1p "$1"
	sed 1d "$1" | tac
}

# column_of FILE NAME: the cells of a column, for a table with no quoted commas.
column_of() {
	awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
		{ print $at }' "$1"
}

# tally FILE NAME: "cell=count ...", in the order of the cells.
tally() {
	column_of "$@" | sort | uniq -c | awk '{ printf "%s%s=%s", (NR > 1 ? " " : ""), $2, $1 }'
}

# certify OPTION...: result.jsonl. deliver OPTION...: export.csv.
certify() {
	lt-certify --labels sample.csv "$@" predictions.csv >result.jsonl
}

deliver() {
	lt-export --result result.jsonl --labels sample.csv "$@" predictions.csv -o export.csv
}

same() {
	[ "$1" = "$2" ] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && false; }
}

contains() {
	[[ $1 == *"$2"* ]] || { printf 'got:      %s\nexpected: ...%s...\n' "$1" "$2" && false; }
}

lacks() {
	[[ $1 != *"$2"* ]] || { printf 'got:        %s\nunexpected: ...%s...\n' "$1" "$2" && false; }
}

# near VALUE EXPECTED TOLERANCE
near() {
	awk -v a="$1" -v b="$2" -v most="$3" 'BEGIN { exit !(a ~ /^-?[0-9]/ && a - b <= most && b - a <= most) }' ||
		same "$1" "$2, within $3"
}

# holds CONDITION...: each jq condition is true of result.jsonl, or of $RESULT. `.` is its first result, and
# $all the array of them. A computed figure has 12 digits, hence the tolerance of `near`.
holds() {
	local file=${RESULT:-result.jsonl} conditions failed
	conditions=$(printf '[%s],' "$@")
	failed=$(jq -rs --args 'def near(x): (. - x | fabs) <= 1e-9 * (x | fabs);
		def says($text): [.statement, .notes[]] | any(contains($text));
		. as $all | .[0] | ['"${conditions%,}"'] | to_entries[] | select(.value != [true]) | $ARGS.positional[.key]' "$@" <"$file")
	[ -s "$file" ] && [ -z "$failed" ] && return
	echo "false: $failed"
	jq -c 'del(.metrics.curve)' "$file"
	false
}

# refused TEXT COMMAND...: the command exits 2, writes nothing, and gives its name and this text as the cause.
refused() {
	local text=$1
	shift
	run -2 --separate-stderr "$@"
	same "$output" ""
	[[ $stderr == lt-*": "* ]]
	contains "$stderr" "$text"
}

# export_follows_rule [PREDICTIONS]: awk applies the thresholds of result.jsonl by itself, and must arrive at
# the labels of export.csv and at the result's own counts. The labels are classes, with one answer to an item.
export_follows_rule() {
	jq -r '(.cascade[] | "tier,\(.)"),
		(.metrics.delivered_by_source | to_entries[] | "delivered,\(.key),\(.value)"),
		(.metrics | (.thresholds[], .failed_thresholds[]) | "gate,\(.source),\(.class // ""),\(.threshold),\(.passed),\(.n),\(.errors),\(.items)")' \
		result.jsonl >rule.txt
	awk -F, -f "$ROOT/t/apply-rule.awk" rule.txt sample.csv "${1:-predictions.csv}" export.csv
}
