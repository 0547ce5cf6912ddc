# Synthetic data: 5,000 made-up reviews, a made-up model's sentiment labels (table=predictions),
# and the labels that stand in for people's (table=answers). No person or model labelled anything.

# The Park-Miller generator, since rand() differs from one awk to the next.
function uniform() {
	state = state * 48271 % 2147483647
	return state / 2147483647
}

function any(count) {
	return 1 + int(count * uniform())
}

BEGIN {
	state = 2027
	split("negative neutral positive", sentiments)
	split("broke in a week|is what the box says|works beautifully", opinions, "|")
	products = split("kettle lamp backpack keyboard blender", product)
	print table == "answers" ? "id,label" : "id,source,label,confidence,text"
	for (item = 1; item <= 5000; item++) {
		truth = any(3)
		text = "The " product[any(products)] " " opinions[truth] "."
		# The model is mostly sure, and wrong about as often as it says.
		doubt = 0.55 * uniform() ^ 5
		label = uniform() < doubt ? (truth + any(2) - 1) % 3 + 1 : truth
		if (table == "answers")
			printf "r%04d,%s\n", item, sentiments[truth]
		else
			printf "r%04d,synthetic-model,%s,%.4f,%s\n", item, sentiments[label], 1 - doubt, text
	}
}
