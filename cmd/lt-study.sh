#!/bin/sh
# The driver of a study. It chains the programs; every decision is theirs.
# There are no pipes here, since dash has no pipefail.
set -eu
# cron and env -i may give no PATH, and the programs of this release lie beside the script.
PATH=${PATH:+$PATH:}/usr/bin:/bin
self=$(readlink -f -- "$0")
PATH=${self%/*}:$PATH
export PATH
certificates='html md json'

usage() {
	cat <<-'END'
		Usage:
		  lt-study init DIR --predictions FILE --error E [--seed S]
		                [--column ROLE=NAME] [--encoding NAME]
		  lt-study run [--quiet] DIR
		  lt-study status [--check] DIR
		  lt-study certify [--retest] DIR
		  lt-study verify DIR

		Run a study: ask people for labels a round at a time, test when a test is due,
		and keep the final labels and the certificate true.

		  init      Write DIR/study.yaml for a file of predictions
		  run       Do all that is due, and say what to do next
		  status    Say where the study stands; changes nothing
		  certify   Like run, but test now, which may spend a look
		  verify    Check the log, and recompute the results from the inputs

		  --quiet       Speak only if something is wrong, and then exit 1
		  --check       Exit 1 if a contract is not met
		  --retest      Spend a look on the rule that dev now picks
		  -h, --help    Show this help
		  --version     Show the version

		Example:
		  lt-study init reviews --predictions predictions.csv.gz --error 0.05
		  lt-study run reviews

		The manual is lt-study(1).
	END
}

die() {
	printf 'lt-study: %s\n' "$1" >&2
	exit 2
}

# The programs inherit the descriptor, so the lock lasts until the last of them ends, even if this is killed.
lock() {
	[ -f "$config" ] || die "$config: there is no study here; begin one with lt-study init"
	exec 9<"$dir"
	flock --nonblock "$1" 9 && return
	[ ! -t 2 ] || printf 'lt-study: %s: waiting for another lt-study to end\n' "$dir" >&2
	flock "$1" 9 || die "$dir: cannot lock the study"
}

init() {
	[ -n "$predictions" ] || die "give --predictions FILE and --error E; see --help"
	made=
	[ -d "$dir" ] || made=yes
	mkdir -p -- "$dir" || exit 2
	if ! lt-plan --init -o "$config" "$@"; then
		[ -z "$made" ] || rmdir -- "$dir"
		exit 2
	fi
	mkdir -p -- "$dir/labels" || exit 2
	# The shell's own printf has no %q.
	env printf 'Wrote %s. Look it over, and then: lt-study run %q\n' "$config" "$dir" || exit 2
}

# step PROGRAM [OPTION...]
step() {
	"$@" --config "$config" --scanned
}

# advance [--when-due]: one pass. lt-plan's status is left in $planned, and its words in $advice.
advance() {
	if [ $# -gt 0 ]; then
		programs=$(lt-plan --due --config "$config")
	else
		lt-scan --config "$config"
		# Audits need a rule, so they follow its test. But no look should be spent on one that they refute.
		programs='lt-audit lt-certify lt-audit lt-ppi lt-alttest lt-dist lt-budget'
	fi
	for program in $programs; do
		case $program in
		lt-audit) step lt-audit ;;
		lt-certify) step lt-certify "$@" ${retest:+--retest} ;;
		esac >/dev/null
	done
	mkdir -p -- "$dir/out" "$dir/labels" || exit 2
	# The export needs only the rule, so the other contracts run beside it.
	step lt-export -o "$dir/out/labels.csv.gz" &
	failed=0
	for program in $programs; do
		case $failed:$program in
		0:lt-ppi | 0:lt-alttest | 0:lt-dist | 0:lt-budget) step "$program" "$@" >/dev/null || failed=$? ;;
		esac
	done
	wait $!
	[ "$failed" -eq 0 ] || exit "$failed"
	planned=0
	advice=$(step lt-plan ${quiet:+--quiet}) || planned=$?
}

run() {
	lock --exclusive
	# A program that is killed as it puts a file in place leaves it under a name like these.
	rm -f -- "$dir"/state/.labeltest-* "$dir"/requests/.labeltest-* "$dir"/out/.labeltest-* || exit 2
	advance "$@"
	# A round may need no new answer, or a file may arrive meanwhile, and then another test is due at once.
	passes=1
	while [ "$planned" -eq 3 ]; do
		[ "$((passes += 1))" -le 100 ] || die "$dir: a test is still due after 100 passes; are its files being written to?"
		retest=
		advance --when-due
	done
	[ "$planned" -le 1 ] || exit "$planned"
	# The advice is given only once, so a certificate that cannot be written must not hold it back.
	for format in $certificates; do
		lt-cert-report "$dir/out/results.jsonl" -o "$dir/out/certificate.$format" || planned=2
	done
	if [ -n "$advice" ]; then
		printf '%s\n' "$advice" || exit 2
	elif [ $# -eq 0 ]; then
		step lt-plan --status
	fi
	exit "$planned"
}

# same_as FILE COMMAND...: the command, given -o, writes just what the study's file holds.
same_as() {
	stored=$dir/out/$1
	made=$scratch/$1
	shift
	[ -e "$stored" ] || die "$stored: the file is missing; lt-study run writes it"
	"$@" -o "$made"
	# A build with the other gzip engine packs the same text into other bytes.
	cmp -s -- "$made" "$stored" || zcmp -s "$made" "$stored" ||
		die "$stored: this is not what the inputs give; lt-study run writes it again"
}

verify() {
	lock --shared
	lt-plan --verify --config "$config"
	scratch=$(mktemp -d) || exit 2
	trap 'rm -rf -- "$scratch"' EXIT
	trap 'exit 2' HUP INT TERM
	same_as labels.csv.gz lt-export --config "$config"
	for format in $certificates; do
		same_as "certificate.$format" lt-cert-report "$dir/out/results.jsonl"
	done
	echo "The log is whole, and the results, the labels and the certificate follow from it and the inputs."
}

take_folder() {
	[ "$command" != init ] || [ ! -f "$1" ] || die "$1: this is a file; give a new folder, and --predictions FILE"
	[ -z "$dir" ] || die "give one folder, not '$dir' and '$1'"
	case $1 in
	study.yaml) dir=. ;;
	-*) dir=./${1%/study.yaml} ;;
	*) dir=${1%/study.yaml} ;;
	esac
}

command='' dir='' quiet='' check='' retest='' predictions='' dashes=''
# init's options go round to the end of the arguments, and the rest are taken off.
left=$#
while [ "$left" -gt 0 ]; do
	argument=$1
	shift
	left=$((left - 1))
	case $dashes$command:$argument in
	--*) take_folder "$argument" && continue ;;
	*:-h | *:--help) usage || exit 2 && exit 0 ;;
	*:--version) echo "lt-study (labeltest) @VERSION@" || exit 2 && exit 0 ;;
	:init | :run | :status | :certify | :verify) command=$argument ;;
	:-*) die "the command comes first, as in: lt-study run --quiet reviews" ;;
	:*) die "there is no command '$argument'; see --help" ;;
	run:--quiet) quiet=yes ;;
	status:--check) check=yes ;;
	certify:--retest) retest=yes ;;
	init:--predictions | init:--error | init:--seed | init:--column | init:--encoding)
		[ "$left" -gt 0 ] || die "$argument needs a value"
		left=$((left - 1))
		argument=$argument=$1
		shift
		;;
	init:--predictions=* | init:--error=* | init:--seed=* | init:--column=* | init:--encoding=*) ;;
	*:--labels-encoding*) die "a study has that in its study.yaml, as the key 'labels_encoding'" ;;
	*:--encoding*) die "a study has that in its study.yaml, as the key 'encoding'" ;;
	*:--column*) die "a study has that in its study.yaml, as in 'column: {id: uid}'" ;;
	*:--confidence*) die "a study has that in its study.yaml, as each contract's key 'confidence'" ;;
	*:--) dashes=-- ;;
	*:-*) die "$command has no option $argument; see --help" ;;
	*) take_folder "$argument" ;;
	esac
	case $argument in
	--predictions=-*) set -- "$@" "./${argument#*=}" && predictions=yes ;;
	--predictions=*) set -- "$@" "${argument#*=}" && predictions=yes ;;
	--*=*) set -- "$@" "$argument" ;;
	esac
done
[ -n "$command" ] || die "give a command: init, run, status, certify or verify; see --help"
[ -n "$dir" ] || die "give the study's folder, as in: lt-study $command reviews"
config=${dir%/}/study.yaml

case $command in
init) init "$@" ;;
run) run --when-due ;;
certify) run ;;
status) lock --shared && lt-plan --status ${check:+--check} --config "$config" ;;
verify) verify ;;
esac
