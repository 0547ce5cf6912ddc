# Synthetic data: 288 made-up runs of an agent, a made-up judge's verdicts, and those of three made-up people.

function outcome(succeeded) {
	return succeeded ? "success" : "failure"
}

BEGIN {
	people = split("synthetic-a synthetic-b synthetic-c", person, " ")
	runs = 288
	# A shuffle, so that the rates are the same for every seed.
	for (run = 1; run <= runs; run++) {
		other = between(1, run)
		place[run] = place[other]
		place[other] = run
	}

	print "id,label,confidence,task,trace" >"predictions.csv"
	print "id\tschema\tannotator\tlabel" >"answers.tsv"
	for (run = 1; run <= runs; run++) {
		# 173 runs succeed (0.60). The judge fails 6 of them and passes 52 of the rest, so it passes 0.76
		# and is right on 0.80. It is always sure.
		succeeded = place[run] <= 173
		passed = place[run] > 6 && place[run] <= 173 + 52
		task = one_of("Fix the date parser|Add a retry to the client|Rename the config key")
		trace = "read the code; edit; run the tests (" (succeeded ? 0 : between(1, 4)) " fail); report done"
		printf "t%03d,%s,1.0,%s,%s\n", run, outcome(passed), task, trace >"predictions.csv"
		for (i = 1; i <= people; i++) {
			verdict = outcome(chance(0.97) ? succeeded : !succeeded)
			printf "t%03d\toutcome\t%s\t%s\n", run, person[i], verdict >"answers.tsv"
		}
	}
}
