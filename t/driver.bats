#!/usr/bin/env bats
# lt-study can be repeated, from anywhere and by anything.
# shellcheck disable=SC2016,SC2154 # the shells under test expand their own $; bats sets $stderr
load study-files

setup_file() {
	play_stages
}

# as_reader COMMAND...: root gives up the right to write where the modes forbid it.
as_reader() {
	if [ "$(id -u)" = 0 ]; then setpriv --bounding-set -dac_override --inh-caps -dac_override "$@"; else "$@"; fi
}

teardown() {
	chmod -R u+w "$BATS_TEST_TMPDIR"
}

@test "the stages have looks, audits, new items, a violation and a recovery" {
	for stage in "${STAGES[@]}"; do
		statuses "$BATS_FILE_TMPDIR/$stage/s" | cut -d ' ' -f 1
		contains "$(<"$BATS_FILE_TMPDIR/$stage/advice")" "What to do next"
	done >seen
	same "$(uniq seen | xargs)" "insufficient met violated met"
	at grown
	contains "$(gzip -dc s/out/labels.csv.gz)" ,monitored,
	at "${STAGES[-1]}"
	[ "$(grep -c '"event":"look"' s/looks.log)" -ge 3 ]
}

@test "a second run prints nothing and changes no file, at every stage and on another day" {
	for stage in "${STAGES[@]}"; do
		at "$stage"
		SOURCE_DATE_EPOCH=1800086400 unchanged_by silent lt-study run s
	done
}

@test "nor does one after certify, though audits were answered while the rule was stale" {
	at met
	sed -i 's/{id: model,/& version: second, untuned: true,/' s/study.yaml
	answer_rounds
	lt-study run s
	same "$(statuses)" "stale met"
	lt-study certify s
	same "$(statuses)" "met met"
	unchanged_by silent lt-study run s
	unchanged_by lt-study certify s
}

@test "nor does one whose predictions have a schema that the config leaves out" {
	begin
	sed -i '1s/$/,schema/; 2,$s/$/,animal/' s/predictions.csv
	echo i1,small,0.5,usual,size >>s/predictions.csv
	lt-study run s
	unchanged_by silent lt-study run s
}

@test "inputs that are written anew with the same bytes are nothing new" {
	at audited
	for file in s/predictions.csv s/study.yaml s/labels/*; do
		cp "$file" copy && mv copy "$file"
	done
	unchanged_by silent lt-study run s
}

@test "run --quiet speaks, and exits 1, only when something is wrong" {
	at before-met
	silent lt-study run --quiet s
	is_at met
	SOURCE_DATE_EPOCH=$((SOURCE_DATE_EPOCH + 14 * 86400)) run -1 lt-study run --quiet s
	contains "$output" "unanswered for 14 days"
	at before-violated
	run -1 lt-study run --quiet s
	contains "$output" "is violated"
	is_at violated
}

@test "dash, bash, an empty environment and a link to the script give the same files" {
	script=$(command -v lt-study)
	mkdir "a bin"
	ln -s "$script" "a bin/link"
	ln -s link "a bin/other link"
	bare=(env -i SOURCE_DATE_EPOCH="$SOURCE_DATE_EPOCH" G_SLICE=always-malloc)
	under() {
		at before-met
		"$@" run s | cmp - "$BATS_FILE_TMPDIR/met/advice"
		is_at met
		unchanged_by silent "$@" run s
		unchanged_by "$@" verify s
	}
	under dash "$script"
	under bash --posix "$script"
	under "${bare[@]}" "$script"
	under "${bare[@]}" PATH=/nowhere POSIXLY_CORRECT=1 dir=other retest=yes "a bin/other link"
}

@test "a study may be named from any folder and in any way" {
	at met
	ln -s s link
	for name in s// s/study.yaml link; do
		unchanged_by silent lt-study run "$name"
	done
	for way in "s ." "s study.yaml" "s/labels .." "/ $PWD/s"; do
		unchanged_by silent env -C "${way%% *}" lt-study run "${way#* }"
	done
}

@test "a study goes on after it is moved, whatever its folder is called" {
	for name in "--a=b" -n "it's  [é*] \$x\\"; do
		at before-met
		mv -- s "$name"
		# The steps name the folder.
		lt-study run -- "$name" | sed '/^What to do next/,$d' |
			cmp - <(sed '/^What to do next/,$d' "$BATS_FILE_TMPDIR/met/advice")
		is_at met "./$name"
		lt-study status --check -- "$name"
		lt-study verify -- "$name"
	done
}

@test "a copy with new times goes on, and leaves the original alone" {
	at before-drifted
	cp -r s copy
	unchanged_by lt-study run copy
	is_at drifted copy
}

@test "init takes odd names too, and says a command that can be pasted" {
	corpus 300
	for name in "two words" a=b -n "it's"; do
		cp predictions.csv "./$name.csv"
		run -0 lt-study init --predictions "$name.csv" --error=0.1 -- "$name"
		dash -c "${output##*and then: }"
		[ -s "./$name/requests/round-001.csv" ]
	done
	refused "the file exists" lt-study init a=b --predictions predictions.csv --error 0.1
}

@test "an init that fails leaves no folder" {
	corpus 300
	refused "absent.csv" lt-study init new/s --predictions absent.csv --error 0.1
	refused "give --error" lt-study init new/s --predictions predictions.csv
	[ ! -e new/s ]
}

@test "runs at once, under make -j, take turns" {
	printf 'all: a b c d\na b c d:\n\t@lt-study run s >$@\n' >Makefile
	for stage in begun violated; do
		at "before-$stage"
		MAKEFLAGS='' make -B -j4
		is_at "$stage"
		cat a b c d | cmp - "$BATS_FILE_TMPDIR/$stage/advice"
	done
}

@test "every command waits for a run that holds the lock" {
	at before-met
	for command in run certify status verify; do
		unchanged_by run -124 flock --close s timeout 0.2 lt-study "$command" s
	done
}

@test "status and verify change nothing" {
	for stage in begun half_answered grown violated recovered; do
		at "$stage"
		unchanged_by run -0 lt-study status s
		same "$output" "$(<"$BATS_FILE_TMPDIR/$stage/advice")"
		unchanged_by lt-study verify s
	done
}

@test "nor when there is something new, which they say" {
	for stage in begun met grown violated; do
		at "before-$stage"
		unchanged_by run -0 lt-study status s
		contains "$output" "something new"
		unchanged_by refused "lt-study run" lt-study verify s
	done
}

@test "status and verify work in a read-only folder, and run says why it cannot" {
	as_reader true || skip "root cannot give up its right to write here"
	at audited
	rm s/state/current.index
	chmod -R a-w s
	mkdir scratch
	as_reader lt-study status --check s
	TMPDIR=scratch as_reader lt-study verify s
	same "$(ls -A scratch)" ""
	refused "s/looks.log: Permission denied" as_reader lt-study run s
}

@test "status --check exits 1 unless every contract is met" {
	at half_answered
	run -1 lt-study status --check s
	at met
	run -0 lt-study status --check s
}

@test "verify notices an edit to each file in out/, or its loss, and run puts it right" {
	at audited
	for file in s/out/*; do
		if [[ $file == *.gz ]]; then
			gzip -dc "$file" | sed '$s/,cat,/,dog,/' | gzip >edited
		else
			sed '0,/met/s//infeasible/' "$file" >edited
		fi
		mv edited "$file"
		unchanged_by refused "$file: th" lt-study verify s
		rm "$file"
		unchanged_by refused "$file: the file is missing" lt-study verify s
		lt-study run s
		is_at audited
	done
}

@test "verify takes an export that another gzip engine has packed" {
	at audited
	gzip -d s/out/labels.csv.gz
	gzip -9 s/out/labels.csv
	lt-study verify s
}

@test "verify notices an edited prediction or answer" {
	at audited
	edit s/predictions.csv '$1 == "i1499" { $2 = "cat" }'
	refused "an input has changed" lt-study verify s
	at audited
	edit s/labels/round-001.csv 'NR == 100 { $3 = $3 == "cat" ? "dog" : "cat" }'
	refused "an input has changed" lt-study verify s
}

@test "with standard output or error closed, no word goes into the log" {
	at met
	run ! dash -c 'lt-audit --config s/study.yaml >&-'
	echo nonsense >s/labels/bad.csv
	run -2 dash -c 'lt-study run s 2>&-'
	rm s/labels/bad.csv
	is_at met
}

@test "a mistake in the command line is named" {
	begin
	mistake() { unchanged_by refused "$1" lt-study "${@:2}"; }
	mistake "give a command"
	mistake "there is no command 's'" s run
	mistake "the command comes first" --quiet run s
	mistake "give the study's folder" run
	mistake "give the study's folder" run ""
	mistake "give one folder, not 's' and 't'" run s t
	mistake "run has no option --retest" run --retest s
	mistake "status has no option --quiet" status s --quiet
	mistake "as the key 'labels_encoding'" run --labels-encoding cp1252 s
	mistake "t/study.yaml: there is no study here" run t
	mistake "give --predictions" init t --error 0.1
	mistake "truth.csv: this is a file; give a new folder" init t truth.csv --error 0.1
	mistake "each contract's key 'confidence'" init t --predictions truth.csv --confidence 0.95
	mistake "--error needs a value" init t --predictions truth.csv --error
	[ ! -e t ]
}
