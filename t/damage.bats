#!/usr/bin/env bats
# A study refuses what it cannot trust, with the cause and before it changes a file, and rebuilds what it can.
# shellcheck disable=SC2016,SC2154 # awk and sed expand their own $; bats sets $stderr
load study-files

setup_file() {
	play_stages
}

# all_refuse TEXT
all_refuse() {
	local before command
	before=$(snapshot)
	for command in run status certify verify; do
		refused "$1" lt-study "$command" s
	done
	diff <(echo "$before") <(snapshot)
}

# log_refused SCRIPT TEXT: sed damages the log of a study that has new answers waiting.
log_refused() {
	at before-audited
	sed -i "$1" s/looks.log
	all_refuse "$2"
}

entries_at() {
	wc -l <"$BATS_FILE_TMPDIR/$1/s/looks.log"
}

# cut_back ENTRIES: the log and its record agree on fewer entries.
cut_back() {
	sed -i "${1}q" s/looks.log
	record_entry "$1"
}

@test "an edited entry is refused: the first, a look, and the last" {
	last=$(entries_at met)
	look=$(grep -n -m 1 '"event":"look"' "$BATS_FILE_TMPDIR/met/s/looks.log" | cut -d : -f 1)
	log_refused '1s/"planned_size":160/"planned_size":80/' "s/looks.log:1: entry 1 was edited"
	log_refused "${look}s/insufficient/met/" "s/looks.log:$look: entry $look was edited"
	log_refused '$s/2027/2026/' "s/looks.log:$last: entry $last was edited"
	log_refused 's/$/\r/' "CRLF"
}

@test "a removed entry is refused, the last too" {
	last=$(entries_at met)
	log_refused 1d "s/looks.log:1: entry 1 was removed"
	log_refused 8,9d "s/looks.log:8: entries 8 to 9 were removed"
	log_refused '$d' "s/looks.log:$last: entry $last was removed"
	log_refused d "entries 1 to $last were removed"
}

@test "reordered, repeated and shortened entries are refused" {
	last=$(entries_at met)
	log_refused '7{h;d}; 8G' "s/looks.log:7: the entries were reordered"
	log_refused "$((last - 1)){h;d}; \$G" "s/looks.log:$((last - 1)): the entries were reordered"
	log_refused '$p' "entry $last is duplicated"
	at met
	truncate -s -20 s/looks.log
	all_refuse "entry $last was cut short"
}

@test "a missing log is refused while its record, a request or a result is left" {
	for others in "" "state" "state out" "state requests" "state requests out/results.jsonl"; do
		at met
		read -ra paths <<<"looks.log $others"
		rm -r "${paths[@]/#/s/}"
		all_refuse "s/looks.log: the log is missing"
	done
}

@test "a missing or damaged record is refused, until the certificate's hash restores it" {
	for damage in "rm s/state/looks.log.head" "truncate -s 20 s/state/looks.log.head" "rm -r s/state"; do
		at before-audited
		$damage
		all_refuse "lt-looks --restore HASH s/looks.log"
		lt-looks --restore "$(grep -oE '[0-9a-f]{64}' s/out/certificate.md | sort -u)" s/looks.log
		lt-study run s
		diff -r "$BATS_FILE_TMPDIR/audited/s/out" s/out
	done
}

@test "a log and record that were both cut back are refused, while a result or a request shows it" {
	for lost in results.jsonl certificate.json; do
		at half_answered
		rm "s/out/$lost"
		cut_back "$(entries_at begun)"
		all_refuse "s/looks.log: the log has lost its end"
	done
	at grown
	rm -r s/out
	cut_back "$(entries_at half_answered)"
	all_refuse "the log has no record of requests/round-002.csv"
	rm s/requests/round-002.csv
	all_refuse "the log has no record of requests/round-003.csv"
}

@test "so are older copies of both, and a record that was restored from an earlier hash" {
	at half_answered
	cp -r "$BATS_FILE_TMPDIR"/begun/s/{looks.log,state} s
	all_refuse "the log has lost its end"
	rm s/state/looks.log.head
	lt-looks --restore "$(hash_of '$')" s/looks.log
	all_refuse "the log has lost its end"
}

@test "a changed seed or dev_fraction is refused, until it is set back" {
	at before-met
	sed -i 's/^seed: 1/seed: 2/' s/study.yaml
	all_refuse "s/study.yaml: seed is 2, but the study began with 1"
	sed -i 's/^seed: 2/seed: 1/; s/dev_fraction: 0/&.5/' s/study.yaml
	all_refuse "s/study.yaml: dev_fraction is 0.5, but the study began with 0"
	sed -i 's/dev_fraction: 0.5/dev_fraction: 0/' s/study.yaml
	lt-study run s
	is_at met
}

@test "a typo in the config names the line and the nearest key" {
	typo() {
		at before-met
		sed -i "s/$1:/$2:/" s/study.yaml
		all_refuse "s/study.yaml:$3: "
		contains "$stderr" "'$2'"
		contains "$stderr" "'$1'"
	}
	typo seed sead 1
	typo labels lables 3
	typo predictions_file prediction_file 5
	typo error eror 7
	typo audit_rate audit-rate 13
}

@test "an unreadable answer file stops the run before anything is logged" {
	at before-met
	stops() {
		cat >"s/labels/$1"
		all_refuse "s/labels/$1"
		contains "$stderr" "$2"
		rm "s/labels/$1"
	}
	stops z.csv.gz "truncated" < <(gzip <s/labels/early.csv | head -c -9)
	stops z.xlsx "xlsx" < <(printf 'PK\3\4\24\0\0\0\0\0')
	stops z.csv "not UTF-8" < <(printf 'id,label,note\ni1,cat,caf\351\n')
	stops z.csv "i9999" <<<$'id,label\ni9999,cat'
	stops z.csv "'dog'" <<<$'id,label\ni1,dogg'
	stops z.csv "no column 'label'" <<<$'id,answer\ni1,dog'
	stops z.csv "no schema 'animals'" <<<$'id,schema,label\ni1,animals,dog'
	stops z.csv "empty" </dev/null
	lt-study run s
	is_at met
}

@test "so does a bad answer in the request itself, a link to nothing, or a pipe" {
	at begun
	edit s/requests/round-001.csv 'NR == 5 { $3 = "cta" }'
	all_refuse "s/requests/round-001.csv:5: "
	at before-met
	ln -s absent s/labels/link.csv
	all_refuse "s/labels/link.csv: No such file"
	rm s/labels/link.csv
	mkfifo s/labels/pipe.csv
	refused "s/labels/pipe.csv: " timeout 20 lt-study run s
}

@test "so it does at the first run, which then starts afresh" {
	at before-begun
	printf 'id,label\ni1,dogg\n' >s/labels/z.csv
	refused "s/labels/z.csv:2: " lt-study run s
	[ ! -s s/looks.log ]
	rm s/labels/z.csv
	lt-study run s
	is_at begun
}

@test "editors' leftovers are passed over, but not an answer file with an odd name" {
	at met
	for name in .~lock.early.csv# '~$early.xlsx' '#early.csv#' early.csv~ .DS_Store Thumbs.db; do
		echo nonsense >"s/labels/$name"
	done
	unchanged_by silent lt-study run s
	for name in '#2.csv' '~2.csv'; do
		printf 'id,label\ni1,dogg\n' >"s/labels/$name"
		refused "s/labels/$name:2: " lt-study run s
		rm "s/labels/$name"
	done
}

@test "predictions that are cut short or gone spend nothing" {
	at before-met
	gzip <s/predictions.csv | head -c -9 >short
	mv short s/predictions.csv
	all_refuse "s/predictions.csv"
	rm s/predictions.csv
	all_refuse "s/study.yaml:5: no file matches"
}

# flip FILE: a bit in its middle.
flip() {
	perl -0777 -i -pe 'substr($_, length() / 2, 1) ^= "\x01"' "$1"
}

@test "the index of the current predictions is rebuilt if it is damaged or lost" {
	for damage in flip "truncate -s 5000" "truncate -s 0" rm; do
		at before-violated
		$damage s/state/current.index
		unchanged_by lt-study status s
		lt-study run s
		is_at violated
	done
}

@test "a lost index of the sampled corpus is rebuilt, if the predictions are the same" {
	for lost in 'corpus-*' '*.index'; do
		at before-audited
		find s/state -name "$lost" -delete
		lt-study run s
		prepare grown
		lt-study run s
		cmp s/looks.log "$BATS_FILE_TMPDIR/grown/s/looks.log"
		diff -r s/out "$BATS_FILE_TMPDIR/grown/s/out"
	done
	rm s/state/corpus-*
	lt-study run s
	prepare drifted
	lt-study run s
	diff -r s/out "$BATS_FILE_TMPDIR/drifted/s/out"
}

@test "if they have grown, its damage or loss is explained, and it can be put back" {
	at before-drifted
	index=$(echo s/state/corpus-*)
	cp "$index" backup
	flip "$index"
	all_refuse "$index: this index of the corpus that was sampled cannot be read"
	rm "$index"
	run -0 --separate-stderr lt-study run s
	contains "$stderr" "$index: this index of the corpus that was sampled is missing"
	same "$(statuses)" "stale stale"
	cp backup "$index"
	rm s/state/current.index
	lt-study run s
	same "$(statuses)" "met met"
	lt-study verify s
}

@test "out/ is rebuilt with the same bytes" {
	for stage in begun grown violated recovered; do
		at "$stage"
		rm -r s/out
		lt-study run s
		is_at "$stage"
	done
}

@test "a lost request is written again, unless people have begun to answer it" {
	for stage in begun met; do
		at "$stage"
		rounds=(s/requests/*)
		rm "${rounds[-1]}"
		lt-study run s
		is_at "$stage"
	done
	at met
	answer_rounds
	rm -r s/requests
	lt-study run s
	cmp s/looks.log "$BATS_FILE_TMPDIR/audited/s/looks.log"
	[ ! -e s/requests ]
}
