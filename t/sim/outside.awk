# Reads a sample and its synthetic corpus, and labels items outside the sample's requests. An item's `lot`,
# from 0 to 1, is independent of the sample and of the machine.
BEGIN {
	FS = OFS = "\t"
	print "id", "label"
}

NR == FNR {
	sampled[$1]
	next
}

FNR > 1 && picked($1 in sampled, $2 != $4, $6) { print $1, $4 }

function picked(in_sample, wrong, lot) {
	# Complaints find half of the errors, and a few right labels, wherever they are.
	if (habit == "chance")
		return lot < (wrong ? 0.5 : 0.15)
	# People confirm easy items, and pass over those that the sample has covered.
	if (habit == "avoid")
		return !in_sample && !wrong && lot < 0.4
	# People review the sample's disagreements, together with other items or with most other errors.
	if (habit == "review")
		return (in_sample && wrong) || lot < 0.4
	if (habit == "review-and-hunt")
		return wrong && (in_sample || lot < 0.75)
	exit 2
}
