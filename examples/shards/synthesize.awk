# Synthetic data: made-up support tickets. No person or model labelled anything.
# With shard=K and rows=N, it writes that shard of a made-up model's predictions.
# Given a sample, it fills in the labels that stand in for people's.

# The Park-Miller generator, since rand() differs from one awk to the next.
function uniform() {
	state = state * 48271 % 2147483647
	return state / 2147483647
}

BEGIN {
	FS = OFS = ","
	split("billing delivery repair", topics, " ")
	split("I was charged twice|My parcel is late|The hinge is broken", texts, "|")
	if (shard == "") {
		for (topic in topics)
			topic_of[texts[topic]] = topics[topic]
	} else {
		state = 2027 + 1000003 * shard % 2147480000
		print "id,source,label,confidence,text"
		for (item = 1; item <= rows; item++) {
			truth = 1 + int(3 * uniform() ^ 1.5)
			# The model is mostly sure, and wrong about as often as it says.
			doubt = 0.55 * uniform() ^ 5
			label = uniform() < doubt ? (truth + int(2 * uniform())) % 3 + 1 : truth
			printf "t%d-%d,synthetic-model,%s,%.4f,%s\n", shard, item, topics[label], 1 - doubt, texts[truth]
		}
		exit
	}
}

NR > 1 { $2 = topic_of[$NF] }
{ print }
