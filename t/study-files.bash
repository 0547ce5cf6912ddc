# What the tests of a study's files share: a study that is played a stage at a time, and ways to tell whether a
# file changed. All the data that they make are synthetic.
# shellcheck disable=SC2016,SC2154 # awk expands its own $; bats sets $output and $stderr
load helpers

export SOURCE_DATE_EPOCH=1800000000

# begin: s/ is a study of the 1,500 items of `corpus`. It has not run. The truth stays outside.
begin() {
	corpus 1500
	mkdir -p s/labels
	mv predictions.csv s
	cat >s/study.yaml <<-'END'
		seed: 1
		annotation_schemes:
		  - {name: animal, annotation_type: radio, labels: [cat, dog, fox]}
		sources:
		  - {id: model, predictions_file: predictions.csv}
		contracts:
		  - {id: accuracy, kind: selective_risk, error: 0.1}
		  - {id: shares, kind: ppi}
		humans:
		  dev_fraction: 0
		  sample_size: 160
		  round_size: 200
		  audit_rate: 0.1
	END
}

# answers SHEET: the sheet with the truth in its label column, for one with no quoted commas.
answers() {
	awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next } FNR > 1 { $3 = truth[$1] } { print }' truth.csv "$1"
}

# answer_rounds: every round gets its file in labels/.
answer_rounds() {
	local sheet
	for sheet in s/requests/round-*.csv; do
		answers "$sheet" >"s/labels/${sheet##*/}"
	done
}

# gain FIRST LAST LABEL: s/ gains these items, which the machine calls cats, just above the threshold.
gain() {
	seq -f 'i%.0f,cat,0.5,usual' "$1" "$2" >>s/predictions.csv
	seq -f "i%.0f,$3" "$1" "$2" >>truth.csv
}

STAGES=(begun half_answered met audited grown drifted violated recovering recovered)

# prepare STAGE: what people and the machine do to s/ before the run that brings it to this stage.
prepare() {
	case $1 in
	begun) begin ;;
	half_answered) answers s/requests/round-001.csv | sed -n 1,91p >s/labels/early.csv ;;
	grown) gain 1501 1600 cat ;;
	drifted) answer_rounds && gain 1601 2100 dog ;;
	*) answer_rounds ;;
	esac
}

# play_stages: for setup_file. Keeps s/ and truth.csv as they are before and after each stage's run.
play_stages() {
	local stage
	set -o pipefail
	cd "$BATS_FILE_TMPDIR" || return
	for stage in "${STAGES[@]}"; do
		mkdir "before-$stage" "$stage"
		prepare "$stage"
		cp -a s truth.csv "before-$stage"
		lt-study run s >"$stage/advice"
		cp -a s truth.csv "$stage"
	done
}

# at STAGE, or at before-STAGE: s/ and truth.csv become copies of those.
at() {
	rm -rf s
	cp -a "$BATS_FILE_TMPDIR/$1"/{s,truth.csv} .
}

# is_at STAGE [DIR]: the study has just the files of that stage, hidden ones too, with the same bytes. But
# current.index is a cache, and which rows it keeps whole depends on when it was made.
is_at() {
	[ -s "${2:-s}/state/current.index" ] && diff -r -x current.index "$BATS_FILE_TMPDIR/$1/s" "${2:-s}"
}

# hash_of ENTRY, and record_entry ENTRY, which makes the record end there: both as labeltest-log(5) has them.
hash_of() {
	sed -n "${1}p" s/looks.log | tr -d '\n' | sha256sum | cut -d ' ' -f 1
}

record_entry() {
	printf '{"entries":%d,"hash":"%s"}\n' "$1" "$(hash_of "$1")" >s/state/looks.log.head
}

# snapshot: the name, inode, times and bytes of s/ and of all that is in it.
snapshot() (
	cd s && find . -printf '%p %i %T@ %C@\n' -type f -exec cksum {} + | sort
)

# unchanged_by COMMAND...: it succeeds, and leaves s/ as it was.
unchanged_by() {
	local before
	before=$(snapshot)
	"$@"
	diff <(echo "$before") <(snapshot)
}

# silent COMMAND...: it exits 0 and prints nothing.
silent() {
	run -0 "$@"
	same "$output" ""
}

# statuses [DIR]: those of the results, on one line.
statuses() {
	jq -rs 'map(.status) | join(" ")' <"${1:-s}/out/results.jsonl"
}

# begin_awkward: s/ is a study of 24 items that a spreadsheet does not leave alone, all of which its first round
# asks about. Ids of 18 digits differ only in the last two, and 007, 07 and 7 are three items.
begin_awkward() {
	mkdir -p s/labels
	awk 'BEGIN {
		split("007 07 7 0 000 1e5 1.50 +49 -3 =1+1 TRUE 2027-01-04", odd)
		split("=1+1|=SUM(A1:A2)|@home|-so-so|\"one, two; \"\"three\"\"\"|\"two\nlines\"|Grüße|0.50", text, "|")
		split("cat dog =fox", class)
		print "id,label,confidence,text" >"s/predictions.csv"
		print "id,label" >"truth.csv"
		for (i = 1; i <= 24; i++) {
			id = i <= 12 ? odd[i] : "1234567890123456" i
			print id "," class[i % 2 + 1] ",0.9," text[i % 8 + 1] >"s/predictions.csv"
			print id "," class[i % 3 + 1] >"truth.csv"
		}
	}'
	cat >s/study.yaml <<-'END'
		annotation_schemes: [{name: animal, annotation_type: radio, labels: [cat, dog, =fox]}]
		sources: [{id: model, predictions_file: predictions.csv}]
		contracts: [{id: accuracy, kind: selective_risk, error: 0.1}]
		humans: {dev_fraction: 0, sample_size: 24}
	END
}
