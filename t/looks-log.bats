#!/usr/bin/env bats
# lt-looks, on synthetic logs that printf and sha256sum build.
# shellcheck disable=SC2154 # bats sets $stderr
load helpers

LOG=study/looks.log
RECORD=study/state/looks.log.head
TIME=2027-01-04T10:00:00Z

hash_of() {
	sed -n "$1p" "$LOG" | tr -d '\n' | sha256sum | cut -c1-64
}

# append EVENT MEMBERS
append() {
	local number previous
	number=$(($(wc -l <"$LOG") + 1))
	previous=$(printf %064d 0)
	((number == 1)) || previous=$(hash_of $((number - 1)))
	printf '{"entry":%d,"previous":"%s","time":"%s","event":"%s",%s}\n' "$number" "$previous" "$TIME" "$1" "$2" >>"$LOG"
	printf '{"entries":%d,"hash":"%s"}\n' "$number" "$(hash_of "$number")" >"$RECORD"
}

three_entries() {
	mkdir -p study/state
	: >"$LOG"
	append start '"format":1,"summary":"Seed 7."'
	append look '"summary":"Two tests.","tests":[{"result":{"contract":"a","schema":"tone","look":1,"alpha":0.072,"labels_used":600,"status":"met","statement":"At most 5%."}},{"result":{"contract":"b","schema":"tone","look":null,"alpha":0.1,"labels_used":0,"status":"insufficient","statement":"No labels."}}]'
	append audit '"schema":"tone","contract":"a","status":"violated","summary":"9 of 20 wrong."'
}

files() {
	find study -type f -printf '%p %i %T@ %s\n' | sort
}

@test "the listing has a row for each test, or for an entry with none" {
	three_entries
	run -0 --separate-stderr lt-looks "$LOG"
	same "$stderr" ""
	same "${output//$'\t'/|}" "entry|time|event|schema|contract|look|alpha|labels|status|summary|hash
1|$TIME|start|||||||Seed 7.|$(hash_of 1)
2|$TIME|look|tone|a|1|0.072|600|met|At most 5%.|$(hash_of 2)
2|$TIME|look|tone|b||0.1|0|insufficient|No labels.|$(hash_of 2)
3|$TIME|audit|tone|a||||violated|9 of 20 wrong.|$(hash_of 3)"
	same "$(lt-looks study)" "$output"
	same "$(lt-looks study study/ | cut -f1 | xargs)" "entry 1 2 2 3 1 2 2 3"
}

@test "-o chooses the format, and users' text stays text" {
	three_entries
	append audit '"contract":"=1+1","schema":"007","summary":"a\tb, \"c\""'
	contains "$(lt-looks study)" $'\t007\t\'=1+1\t\t\t\t\t"a\tb, ""c"""\t'
	lt-looks study -o looks.csv
	contains "$(<looks.csv)" $'\xEF\xBB\xBFentry,time,'
	contains "$(<looks.csv)" ",007,'=1+1,"
	lt-looks study -o looks.jsonl.gz
	same "$(gzip -dc looks.jsonl.gz | jq -sc '.[1, 4] | [.entry, .schema, .contract, .alpha]')" '[2,"tone","a",0.072]
[4,"007","=1+1",null]'
}

@test "--verify is silent, and changes no file even if the record is behind" {
	three_entries
	printf '{"entries":2,"hash":"%s"}\n' "$(hash_of 2)" >"$RECORD"
	before=$(files)
	run -0 lt-looks --verify study
	same "$output" ""
	same "$(files)" "$before"
}

@test "damage is refused with its line, and nothing is listed" {
	three_entries
	cp -r study sound
	while IFS='|' read -r script cause; do
		sed "$script" sound/looks.log >"$LOG"
		refused "$LOG:$cause" lt-looks --verify study
		refused "$LOG:$cause" lt-looks sound study
	done <<-'END'
		s/600/900/|2: entry 2 was edited
		s/violated/met/|3: entry 3 was edited
		2d|2: entry 2 was removed
		3d|3: entry 3 was removed
		d|1: entries 1 to 3 were removed
		2{h;d};3G|2: the entries were reordered
		2p|3: entry 2 is duplicated
		s/"format":1/"format":2/|1: the log is of format 2
	END
	rm "$LOG"
	refused "the log is missing, though its record $RECORD exists" lt-looks study
}

@test "a half-written last line is ignored, with a note" {
	three_entries
	want=$(lt-looks study)
	printf '{"entry":4,"prev' >>"$LOG"
	before=$(files)
	run -0 --separate-stderr lt-looks study
	same "$output" "$want"
	same "$stderr" "lt-looks: $LOG:4: a half-written last line is ignored"
	same "$(files)" "$before"
}

@test "--restore makes a lost record again" {
	three_entries
	mv "$RECORD" lost
	refused "lt-looks --restore HASH $LOG" lt-looks --verify study
	refused "no entry has the hash" lt-looks --restore "$(sha256sum <lost | cut -c1-64)" study
	refused "one log" lt-looks --restore "$(hash_of 3)" study study
	run -0 lt-looks --restore "$(hash_of 3 | tr a-f A-F)" study
	same "$output" ""
	cmp "$RECORD" lost
}

@test "what is not a log is refused" {
	echo id,label >labels.csv
	refused "labels.csv:1: this is not a log" lt-looks labels.csv
	refused "absent.log: No such file" lt-looks --verify absent.log
	refused "./looks.log: No such file" lt-looks .
	refused "name a log" lt-looks <labels.csv
	same "$(echo ./*log*)" "./*log*"
}

@test "-o never replaces the log or its record, and a failed write is reported" {
	three_entries
	before=$(files)
	refused "this is an input" lt-looks study -o "$LOG"
	refused "this is an input" lt-looks study -o "$RECORD"
	refused "leave out -o" lt-looks --verify study -o looks.tsv
	refused "No space left" lt-looks study -o /dev/full
	same "$(files)" "$before"
}

@test "the folder's lock does not hold up the log" {
	three_entries
	run -0 flock study timeout 10 lt-looks --restore "$(hash_of 3)" study
}
