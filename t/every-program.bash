# Runs the programs that read tables side by side, so that a kind of input is tested in them all.
# shellcheck disable=SC2154 # bats sets $output and $stderr
load helpers

ESTIMATORS=(lt-ppi lt-alttest lt-dist lt-budget)
PREDICTION_READERS=(lt-sample lt-scan lt-calibrate lt-certify lt-export "${ESTIMATORS[@]}")
LABEL_READERS=(lt-sample lt-scan lt-split lt-resolve lt-agree lt-calibrate lt-certify lt-export "${ESTIMATORS[@]}")

# study [ITEMS]: the corpus, sample.csv and result.jsonl.
study() {
	corpus "$@"
	draw 200
	certify --error 0.1
}

# invoke PROGRAM PREDICTIONS LABELS [OPTION...]
invoke() {
	case $1 in
	lt-sample) lt-sample -n 50 --answers "$3" "$2" "${@:4}" ;;
	lt-split | lt-resolve | lt-agree) "$1" "$3" "${@:4}" ;;
	lt-budget) lt-budget --human-labels 100 --labels "$3" "$2" "${@:4}" ;;
	lt-certify) lt-certify --error 0.1 --labels "$3" "$2" "${@:4}" ;;
	lt-export) lt-export --result result.jsonl --labels "$3" "$2" "${@:4}" ;;
	*) "$1" --labels "$3" "$2" "${@:4}" ;;
	esac
}

# fails_whole TEXT PROGRAM PREDICTIONS LABELS [OPTION...]: refused, and an old output stays as it is, alone.
fails_whole() {
	mkdir -p out
	echo old >out/table.csv
	refused "$1" invoke "${@:2}" -o out/table.csv
	same "$(ls -A out): $(<out/table.csv)" "table.csv: old"
}

# bad_predictions TEXT FILE [OPTION...], and likewise bad_labels: every program refuses the file so.
bad_predictions() {
	local program
	for program in "${PREDICTION_READERS[@]}"; do
		fails_whole "$1" "$program" "$2" sample.csv "${@:3}"
	done
}

bad_labels() {
	local program
	for program in "${LABEL_READERS[@]}"; do
		fails_whole "$1" "$program" predictions.csv "$2" "${@:3}"
	done
}

# outcomes FOLDER PREDICTIONS LABELS [OPTION...]: what each program makes of the two files.
outcomes() {
	local folder=$1 program
	shift
	mkdir -p "$folder"
	invoke lt-sample "$@" -o "$folder/sample.csv"
	invoke lt-calibrate "$@" -o "$folder/calibration.jsonl"
	invoke lt-certify "$@" -o "$folder/result.jsonl"
	for program in "${ESTIMATORS[@]}"; do
		invoke "$program" "$@" -o "$folder/$program.jsonl"
	done
	invoke lt-resolve "$@" -o "$folder/resolved.csv"
	invoke lt-agree "$@" -o "$folder/agreement.jsonl"
	lt-scan "$1" "${@:3}" -o "$folder/index"
	# These two copy the input's spelling of column names and numbers.
	invoke lt-split "$@" -o split.csv
	awk -F, 'NR > 1 { print $1, $2, $3, $4 + 0, $NF }' split.csv >"$folder/split"
	invoke lt-export "$@" -o export.csv
	awk -F, -v OFS=, 'NR > 1 { $9 += 0 } 1' export.csv >"$folder/export.csv"
}

# like_clean PREDICTIONS LABELS [OPTION...]: every program does as with predictions.csv and sample.csv.
like_clean() {
	[ -d clean ] || outcomes clean predictions.csv sample.csv
	outcomes other "$@"
	diff -rq clean other
}

# both_through COMMAND...: like_clean, for the two clean files passed through a filter.
both_through() {
	"$@" <predictions.csv >filtered-predictions
	"$@" <sample.csv >filtered-labels
	like_clean filtered-predictions filtered-labels
}

# overwrite FILE OFFSET TEXT
overwrite() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
