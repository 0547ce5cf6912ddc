# An output is replaced whole or not at all.
load every-program

# ignoring SIGNAL COMMAND...
ignoring() {
	(trap '' "$1" && "${@:2}")
}

@test "a full disk is an error, on standard output and with -o" {
	study
	onto_full_disk() { invoke "$@" >/dev/full; }
	for program in "${LABEL_READERS[@]}"; do
		refused "standard output: No space left on device" onto_full_disk "$program" predictions.csv sample.csv
		refused "/dev/full: No space left on device" invoke "$program" predictions.csv sample.csv -o /dev/full
	done
}

@test "a write that fails half-way leaves the old file" {
	study
	mkdir out
	echo old >out/table.csv
	# The limit is one block, and applies to the file that takes standard error too.
	limited() {
		local long_name=()
		[[ ${ESTIMATORS[*]} != *"$1"* ]] || long_name=(--contract "$(printf %01024d 0)")
		[ "$1" != lt-agree ] || long_name=(--schema "$(printf %01024d 0)")
		(ulimit -c 0 -f 1 && invoke "$1" predictions.csv truth.csv "${long_name[@]}" -o out/table.csv)
	}
	for program in "${LABEL_READERS[@]}"; do
		refused "out/table.csv: File too large" ignoring XFSZ limited "$program"
		same "$(ls -A out)" table.csv
		run ! limited "$program"
		same "$(<out/table.csv)" old
		rm -f out/.labeltest-* # which a signal leaves where a file cannot be nameless
	done
}

@test "a closed pipe ends the program with a non-zero status" {
	study
	mkfifo pipe
	# Opened for reading too, and that end closed, so there is no reader from the start.
	# shellcheck disable=SC2094
	into_closed_pipe() { (exec 7<>pipe >pipe 7<&- && invoke "$@"); }
	for program in "${LABEL_READERS[@]}"; do
		run ! into_closed_pipe "$program" predictions.csv sample.csv
		refused "standard output: Broken pipe" ignoring PIPE into_closed_pipe "$program" predictions.csv sample.csv
	done
}

# Lets an export run in short steps, and kills it among its first 8 MB of 11. Fails if it got past them.
kill_while_writing() {
	local written=0
	lt-export --result result.jsonl --labels sample.csv --threads 1 predictions.csv -o export.csv 3>&- &
	while [ "$written" -lt 100000 ] && kill -CONT $! && kill -STOP $!; do
		{ read -r _ && read -r _ written; } <"/proc/$!/io" || break
	done
	kill -KILL $!
	! wait $! && [ "$written" -ge 100000 ] && [ "$written" -lt 8000000 ]
}

@test "kill -9 while writing leaves the old file" {
	[ -r /proc/self/io ] || skip "this system does not count a process's writes"
	study 200000
	tries=0
	until echo old >export.csv && kill_while_writing; do
		[ $((tries += 1)) -lt 50 ]
	done
	same "$(<export.csv)" old
}

@test "an identical file is left untouched" {
	study
	for program in "${LABEL_READERS[@]}"; do
		for name in output output.gz; do
			invoke "$program" predictions.csv sample.csv -o "$name"
			touch -d 2001-01-01 "$name"
			before=$(stat -c '%i %Y' "$name")
			invoke "$program" predictions.csv sample.csv -o "$name"
			same "$(stat -c '%i %Y' "$name")" "$before"
		done
	done
}

@test "a file of the same length is replaced, and keeps its permissions" {
	study
	lt-split sample.csv >wanted.csv
	sed '$s/^i/j/' wanted.csv >split.csv
	chmod 640 split.csv
	lt-split sample.csv -o split.csv
	cmp split.csv wanted.csv
	same "$(stat -c %a split.csv)" 640
}

@test "a symbolic link stays, whether or not its file exists yet" {
	study
	mkdir links
	ln -s ../real.csv links/split.csv
	for seed in 1 2; do
		lt-split --seed "$seed" sample.csv -o links/split.csv
		[ -L links/split.csv ]
		lt-split --seed "$seed" sample.csv | cmp - real.csv
	done
	ln -s loop loop
	refused "loop: Too many levels of symbolic links" lt-split sample.csv -o loop
}

@test "an output that cannot be made is named" {
	study
	mkdir folder
	refused "absent/split.csv: No such file or directory" lt-split sample.csv -o absent/split.csv
	refused "folder: Is a directory" lt-split sample.csv -o folder
}
