# Reads a rule, a sample, predictions and their export, and exits 1 unless they agree: see helpers.bash.
function cell(name) {
	return name in at ? $at[name] : ""
}

function expect(what, got, wanted) {
	if (got != wanted && faults++ < 5)
		print what ": got " got ", expected " wanted
}

# The gate of the first tier whose threshold the item reaches, or "". Sets `taker` to that tier's source.
function gate_of(id,    tier, gate) {
	for (tier = 1; tier <= tiers; tier++) {
		taker = source[tier]
		gate = (taker, "") in threshold ? taker SUBSEP "" : taker SUBSEP label[id, taker]
		if (label[id, taker] != "" && gate in threshold && confidence[id, taker] >= threshold[gate])
			return gate
	}
	return ""
}

FNR == 1 && ++file > 1 {
	split("", at)
	for (i = 1; i <= NF; i++)
		at[$i] = i
	next
}

file == 1 && $1 == "tier" { source[++tiers] = $2 }
file == 1 && $1 == "delivered" { delivered[$2] = $3 }
file == 1 && $1 == "gate" {
	threshold[$2, $3] = $4 + 0
	passed[$2, $3] = $5 == "true"
	claimed[$2, $3] = $6 " " $7 " " $8
}

file == 2 {
	human[$1] = cell("label")
	tests[$1] = cell("draw") != "" && cell("split") != "dev"
}

file == 3 {
	from = "source" in at ? cell("source") : source[1]
	label[$1, from] = cell("label")
	confidence[$1, from] = cell("confidence") + 0
	items += !($1 in unwritten)
	unwritten[$1] = 1
}

file == 4 {
	gate = gate_of($1)
	size[gate]++
	checked[gate] += tests[$1]
	errors[gate] += tests[$1] && human[$1] != label[$1, taker]
	accepted = !($1 in human) && passed[gate]
	accepts[taker] += accepted
	expect($1, $3 "," $4 "," $5,
	    accepted ? label[$1, taker] ",machine,accepted" : $1 in human && human[$1] != "" ? human[$1] ",human,human" : ",,pending")
	if (gate != "")
		expect("the machine's answer to " $1, $7 "," $8, label[$1, taker] "," taker)
	expect("rows for " $1, 1, unwritten[$1]--)
	rows++
}

END {
	expect("rows", rows, items)
	for (from in delivered)
		expect("delivered by " from, delivered[from], accepts[from] + 0)
	for (gate in claimed)
		expect("n, errors and items", claimed[gate], checked[gate] + 0 " " errors[gate] + 0 " " size[gate] + 0)
	exit faults > 0 || rows == 0
}
