# Reads a study's result, its export, and the rows that people have answered blind (see whole-studies.sh).
# Prints the status, whether its claim is false, and the sample's number. Fails on what no luck can excuse.
BEGIN { FS = "," }

FNR == 1 { file++ }

file == 1 { result = $0 }

file == 2 && FNR > 1 {
	wrong[$1] = $7 == "no"
	accepted += $5 == "accepted"
	# The claim is about the corpus that was sampled.
	if ($5 == "accepted" && $6 == "tested") {
		delivered++
		errors += wrong[$1]
	}
}

file == 3 && $3 == "pooled" && $2 != "" { blind_error[$2] = wrong[$1] }

function after(pattern) {
	return match(result, pattern) ? substr(result, RSTART + RLENGTH) : ""
}

function fail(cause) {
	print cause >"/dev/stderr"
	exit 1
}

# The last set of a pooled curve is the whole corpus.
function check_tested_errors(last_draw, tested, draw, blind) {
	last_draw = after("\"last_draw\":") + 0
	tested = after("\"curve\":.*\"threshold\":[^,]*,\"n\":[0-9]+,\"errors\":") + 0
	for (draw in blind_error)
		blind += draw + 0 <= last_draw && blind_error[draw]
	if (tested != blind)
		fail("the test counts " tested " errors, and the blind answers have " blind)
}

END {
	status = after("\"status\":\"")
	sub(/".*/, "", status)
	if (status != "met" && accepted)
		fail("labels are accepted while the contract is " status)
	if (result ~ /"method":"pooled"/ && result ~ /"look":[1-9]/ && status !~ /stale|violated/)
		check_tested_errors()
	bound = after("\"error_bound\":") + 0
	print status, (errors > bound * delivered + 1e-9), after("\"planned_size\":[0-9]+,\"sample\":") + 0
}
