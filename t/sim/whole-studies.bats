#!/usr/bin/env bats
# Studies through lt-study, with users who press their luck. LT_SIM=full plays 20 of each kind, or LT_SIM_STUDIES.
# The short form plays too few to judge a rate of false claims, which sim-looks measures. But each study must keep
# its looks within the level, and when pooled, give a new model fresh draws and count every blind error.
load ../helpers

POOLED='dev_fraction: 0'
LADDER='dev_fraction: 0, sample_size: 205'
SPLIT='dev_fraction: 0.5'

# play HABIT HUMANS SURE DOUBTFUL: see whole-studies.sh.
play() {
	local count=${SHORT_FORM:-1} figures looks
	[ "${LT_SIM-}" != full ] || count=${LT_SIM_STUDIES:-20}
	figures=$("$BATS_TEST_DIRNAME/whole-studies.sh" "$count" "$@")
	read -r studies met untrue looks <<<"$figures"
	echo "# $studies studies, $met met, $untrue false, $looks looks each" >&3
	same "$studies" "$count"
	# Fails if a binomial count at 0.1 would get there less than once in 10,000 runs.
	awk -v n="$studies" -v k="$untrue" 'BEGIN {
		for (log_mass = n * log(0.9); i < k; i++) {
			below += exp(log_mass)
			log_mass += log((n - i) / (i + 1) / 9)
		}
		exit !(1 - below > 1e-4)
	}'
}

# on_a_cliff HABIT HUMANS: the sure half can pass, and the whole corpus is just above the target.
on_a_cliff() {
	play "$@" 0 0.202
	((2 * met >= studies))
}

@test "a certify after every batch, pooled" {
	on_a_cliff peeks "$POOLED"
}

@test "a certify after every batch, on the ladder" {
	on_a_cliff peeks "$LADDER"
}

@test "a certify after every batch, split" {
	on_a_cliff peeks "$SPLIT"
}

@test "a certify when the disagreements look few, pooled" {
	on_a_cliff times_peeks "$POOLED"
}

@test "a certify when the disagreements look few, on the ladder" {
	on_a_cliff times_peeks "$LADDER"
}

@test "a certify when the disagreements look few, split" {
	on_a_cliff times_peeks "$SPLIT"
}

@test "one new model after another, pooled" {
	on_a_cliff new_models "$POOLED, round_size: 250"
}

@test "one new model after another, split" {
	on_a_cliff new_models "$SPLIT, round_size: 250"
}

@test "a model tuned on the answers, pooled" {
	on_a_cliff tunes "$POOLED, round_size: 250"
}

@test "a model tuned on dev" {
	on_a_cliff tunes "$SPLIT, round_size: 250"
}

# The programs take cert on trust. That this shows is also the check that a false claim is seen.
@test "a model tuned on cert too makes a false claim" {
	run -0 "$BATS_TEST_DIRNAME/whole-studies.sh" 1 tunes_on_cert_too "$SPLIT, sample_size: 400, round_size: 400" 0 0.5
	same "${output% *}" "1 1 1"
}

@test "rechecks turn most disagreements into agreement" {
	on_a_cliff rechecks "$POOLED"
}

@test "a review of 95% of the sample's disagreements among 75% of other errors leaves 10.5% wrong" {
	play reviews "$POOLED" 0.32 0.32
}

@test "outside labels between rounds are mostly errors, and leave 10.4% wrong" {
	SHORT_FORM=2 play mends_errors "$POOLED" 0.18 0.18
}

@test "outside labels between rounds are mostly right, and leave 10.4% wrong" {
	SHORT_FORM=2 play confirms_right_labels "$POOLED" 0.056 0.056
}

@test "a drifting stream ends violated, and recovers on fresh draws" {
	play drifts "$POOLED, audit_rate: 0.1" 0 0.02
	same "$met" "$studies"
}
