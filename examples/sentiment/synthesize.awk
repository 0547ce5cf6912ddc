# Synthetic data: 481 made-up reviews, a made-up model's labels, and the true ones, which play people's.
BEGIN {
	opinions["negative"] = "broke in a week|is not worth the money|arrived scratched"
	opinions["neutral"] = "is what the box says|does the job|is much like my old one"
	opinions["positive"] = "works beautifully|was a bargain|is the best that I have had"
	# The model's mistakes lean to the bright side, so its own shares are off.
	mistakes["negative"] = "neutral|positive"
	mistakes["neutral"] = "negative|positive|positive|positive"
	mistakes["positive"] = "neutral"

	print "id,label,confidence,text" >"predictions.csv"
	print "id\tschema\tannotator\tlabel" >"answers.tsv"
	for (item = 1; item <= 481; item++) {
		truth = one_of("negative|negative|negative|neutral|neutral|positive|positive|positive|positive")
		product = one_of("kettle|lamp|backpack|keyboard|blender")
		opinion = one_of(opinions[truth])
		# It is sure of most reviews, and wrong about as often as it says.
		confidence = (chance(0.75) ? between(975, 999) : between(400, 974)) / 1000
		label = chance(confidence) ? truth : one_of(mistakes[truth])
		printf "r%03d,%s,%.3f,The %s %s.\n", item, label, confidence, product, opinion >"predictions.csv"
		printf "r%03d\tsentiment\t\t%s\n", item, truth >"answers.tsv"
	}
}
