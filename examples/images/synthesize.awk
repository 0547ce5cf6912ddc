# Synthetic data: 128 made-up images, a made-up detector's answers, and the true ones, which play people's.
# There are no image files.

function box(x, y, width, height) {
	return sprintf("[{\"label\":\"car\",\"bbox\":[%d,%d,%d,%d]}]", x, y, width, height)
}

function predict(schema, json, confidence) {
	printf "{\"id\":\"img%03d\",\"schema\":\"%s\",\"label\":%s,\"confidence\":%.2f}\n",
		item, schema, json, confidence >"predictions.jsonl"
}

function answer(schema, label) {
	printf "img%03d\t%s\t\t%s\n", item, schema, label >"answers.tsv"
}

BEGIN {
	print "id\tschema\tannotator\tlabel" >"answers.tsv"
	for (item = 1; item <= 128; item++) {
		present = chance(0.75)
		x = between(20, 300)
		y = between(20, 300)
		width = between(80, 200)
		height = between(60, 120)
		answer("presence", present ? "car" : "no_car")
		answer("boxes", present ? box(x, y, width, height) : "[]")

		# The detector seldom mistakes whether there is a car, and is unsure when it does.
		confidence = (chance(0.92) ? between(98, 100) : between(60, 97)) / 100
		seen = chance(confidence) ? present : !present
		predict("presence", seen ? "\"car\"" : "\"no_car\"", confidence)

		# It misplaces 4 boxes in 10, which makes a third of the images wrong, and its score does not tell which.
		shift = chance(0.42) ? 0.6 * width : between(-5, 5)
		predict("boxes", seen ? box(x + shift, y, width, height) : "[]", between(70, 99) / 100)
	}
}
