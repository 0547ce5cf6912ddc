# Random numbers for the generators, from the variable `seed`. rand() differs from one awk to the next, so
# this is the Park-Miller generator, whose products a double holds exactly. POSIX leaves the order of
# evaluation open, so the generators never draw twice among one operator's operands or one call's arguments.

function uniform() {
	state = state * 48271 % 2147483647
	return state / 2147483647
}

function chance(p) {
	return uniform() < p
}

function between(low, high) {
	return low + int((high - low + 1) * uniform())
}

# one_of("a|b|c")
function one_of(choices,    choice, count) {
	count = split(choices, choice, "|")
	return choice[between(1, count)]
}

BEGIN {
	if (seed !~ /^[0-9]+$/ || length(seed) > 9) {
		print "SEED must be a whole number of at most 9 digits, not '" seed "'" | "cat >&2"
		exit 2
	}
	state = seed + 1
	# Without this stirring, one seed's numbers would be multiples of another's.
	for (stir = 0; stir < 30; stir++)
		state = between(1, 1000000000)
}
