#!/usr/bin/env bats
# A study that is killed, or that cannot write, ends with the very files of one that was left alone. So no answer
# is lost, no look is spent twice or forgotten, and nothing is left lying about. LT_SIM=full is the long form.
# shellcheck disable=SC2016,SC2154 # the shells under test expand their own $; bats sets $stderr
load study-files

setup_file() {
	play_stages
}

FULL=0
[ "${LT_SIM:-}" != full ] || FULL=1

# killed_after MICROSECONDS group|driver COMMAND...: fails if the command ended first. It has a process group of
# its own.
killed_after() {
	perl -e 'my ($delay, $whom) = splice @ARGV, 0, 2;
		my $pid = fork // die;
		if (!$pid) { setpgrp; exec @ARGV or die }
		setpgrp $pid, $pid;
		select undef, undef, undef, $delay / 1e6;
		kill KILL => $whom eq "group" ? -$pid : $pid;
		waitpid $pid, 0;
		exit(($? & 127) != 9)' "$@" >/dev/null 3>&-
}

# rehearse COMMAND: runs it on a copy, in `undisturbed`, and gives the microseconds that it takes under the present load.
rehearse() {
	rm -rf undisturbed && cp -a s undisturbed
	local start=${EPOCHREALTIME//[.,]/}
	lt-study "$1" undisturbed >/dev/null || return
	echo $((${EPOCHREALTIME//[.,]/} - start))
}

# kill_at_random MICROSECONDS COMMAND...: the whole group, or one time in four the driver alone. Counts in $kills.
kill_at_random() {
	local delay=$(($1 * RANDOM / 32768)) whom=group
	((kills % 4 < 3)) || whom=driver
	echo "killing the $whom after $delay microseconds of: ${*:2}"
	if killed_after "$delay" "$whom" "${@:2}"; then kills=$((kills + 1)); fi
}

@test "killed at random moments of every stage, a study goes on to the same end" {
	for ((kills = 0; kills < (FULL ? 200 : 12);)); do
		rm -rf s
		for stage in "${STAGES[@]}"; do
			prepare "$stage"
			length=$(rehearse run)
			# The second kill is of the recovery, if the first was in time.
			kill_at_random "$length" lt-study run s
			kill_at_random $((length / 2)) lt-study run s
			lt-study status s >/dev/null
			lt-study run s >/dev/null
			rm -f s/state/looks.log.torn-* # which a run has named, and kept on purpose
			is_at "$stage"
		done
	done
	echo "# $kills kills" >&3
}

@test "certify, killed and repeated, spends one look" {
	for ((kills = 0; kills < (FULL ? 40 : 4);)); do
		at before-half_answered
		length=$(rehearse certify)
		kill_at_random "$length" lt-study certify s
		lt-study certify s
		diff -r -x current.index -x 'looks.log.torn-*' undisturbed s
	done
	same "$(jq -s 'map(select(.event == "look" and .draws == 90)) | length' s/looks.log)" 1
	echo "# $kills kills" >&3
}

# Chance seldom hits these moments, so their files are put together from the stages before and after.
@test "killed in the middle of any entry, or between it and its record" {
	((FULL)) && chosen=("${STAGES[@]}") || chosen=(violated)
	for stage in "${chosen[@]}"; do
		whole=$BATS_FILE_TMPDIR/$stage/s
		at "before-$stage"
		touch s/looks.log
		old=$(wc -l <s/looks.log)
		for ((entry = old + 1; entry <= $(wc -l <"$whole/looks.log"); entry++)); do
			at "before-$stage"
			mkdir -p s/state
			cp "$whole"/state/corpus-* s/state
			sed "${entry}q" "$whole/looks.log" >s/looks.log
			((entry == 1)) || record_entry $((entry - 1))
			((entry % 2)) || truncate -s -30 s/looks.log
			run -0 lt-study run s
			((entry % 2)) || { contains "$output" "s/looks.log:$entry: a half-written last line was set aside" &&
				rm s/state/looks.log.torn-*; }
			is_at "$stage"
		done
	done
}

@test "a file that was killed just before it got its name is cleared away" {
	at before-met
	touch s/{state,requests,out}/.labeltest-0123456789abcdef
	lt-study run s
	is_at met
}

@test "a driver that is killed alone holds the lock until its program ends" {
	at before-met
	# lt-scan waits for the log, whose lock is held here.
	run -0 perl -MFcntl -e 'open my $log, "+<", "s/looks.log" or die;
		my $lock = pack "s s x![q] q q i x![q]", F_WRLCK, 0, 0, 1, 0;
		fcntl $log, F_SETLK, $lock or die;
		my $inode = (stat $log)[1];
		my $pid = fork // die;
		exec qw(lt-study run s) if !$pid;
		for (1 .. 3000) { `cat /proc/locks` =~ /-> .*:$inode / and last; select undef, undef, undef, 0.01 }
		kill KILL => $pid;
		waitpid $pid, 0;
		print system(qw(flock --nonblock s true)) >> 8'
	same "$output" 1
	lt-study run s
	is_at met
}

# failed_writes: the kinds of file that the messages in `failures` name.
failed_writes() {
	sed -E 's/^lt-[a-z-]*: (disk\/)?s\/([^:]*): (No space left on device|File too large)$/\2/; s/-[0-9a-f]+\././' failures |
		sort -u | xargs
}

@test "under a limit on file sizes, a run fails with the cause, and the next one finishes" {
	limited() { (ulimit -f "$1" && lt-study run s); }
	for start in before-begun before-violated begun; do
		stage=${start#before-}
		for ((kib = 1; ; kib += FULL ? 2 : kib * 3)); do
			at "$start"
			# With nothing to log, the smaller files get their turn to fail.
			[ "$start" != "$stage" ] || rm -r s/out s/requests
			run --separate-stderr limited "$kib"
			((status)) || break
			same "$status" 2
			echo "$stderr" >>failures
			lt-study run s
			is_at "$stage"
		done
		is_at "$stage"
	done
	for file in looks.log state/corpus.index out/labels.csv.gz; do
		contains "$(failed_writes)" "$file"
	done
}

@test "a certificate that cannot be written does not hold back the advice" {
	at before-met
	ln -sf /dev/full s/out/certificate.md
	run -2 --separate-stderr lt-study run s
	contains "$stderr" "s/out/certificate.md: No space left on device"
	same "$output" "$(<"$BATS_FILE_TMPDIR/met/advice")"
}

# fill_up STAGE STEP: runs it on a disk with no free page, then STEP more each time, until it has room. After a
# failure the disk grows, and the next run must finish the stage; the short form tries that once for each file. This is for a mount namespace of its own.
fill_up() {
	local free page status failure last=''
	page=$(getconf PAGESIZE)
	mount -t tmpfs -o size=8m tmpfs disk
	for ((free = 0; ; free += $2)); do
		rm -rf disk/s
		cp -a "$BATS_FILE_TMPDIR/before-$1/s" disk
		head -c $((($(stat -f -c %a disk) - free) * page)) /dev/zero >disk/ballast
		status=0
		failure=$(lt-study run disk/s 2>&1 >/dev/null) || status=$?
		rm disk/ballast
		((status)) || break
		same "$status" 2
		echo "$failure" >>failures
		[ "${LT_SIM:-}" = full ] || [ "$failure" != "$last" ] || continue
		last=$failure
		lt-study run disk/s >/dev/null
		is_at "$1" disk/s
	done
	is_at "$1" disk/s
}

@test "on a full disk too, whichever write it is that fails" {
	mkdir disk
	private=(unshare --mount)
	[ "$(id -u)" = 0 ] || private+=(--map-root-user)
	"${private[@]}" mount -t tmpfs tmpfs disk || skip "mounting a small disk in a namespace of its own is not permitted here"
	export -f fill_up is_at same
	"${private[@]}" bash -ec 'fill_up begun 1'
	same "$(failed_writes)" "looks.log out/certificate.html out/certificate.json out/certificate.md out/labels.csv.gz out/results.jsonl \
requests/round.csv state/corpus.index state/current.index state/looks.log.head"
	((FULL)) && chosen=("${STAGES[@]:1}") || chosen=(violated)
	for stage in "${chosen[@]}"; do
		"${private[@]}" bash -ec "fill_up $stage $((FULL ? 1 : 9))"
	done
}
