# What the tests of a study's rules share. The study is the folder s, and its tables lie beside it.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $output and $stderr
load helpers

RESULT=s/out/results.jsonl
RISK='{id: a, kind: selective_risk, error: 0.1}'

# study HUMANS [CONTRACTS [LINE...]]: writes the config. $SCHEMES and $SOURCES replace the usual ones.
study() {
	local schemes='{name: q, annotation_type: radio}' sources='{id: m, predictions_file: ../predictions.csv}'
	mkdir -p s/labels
	printf '%s\n' 'seed: 7' "annotation_schemes: [${SCHEMES:-$schemes}]" "sources: [${SOURCES:-$sources}]" \
		"humans: {$1}" "contracts: [${2:-$RISK}]" "${@:3}" >s/study.yaml
}

long_form() {
	[ "${LT_SIM:-}" = full ] || skip "runs with LT_SIM=full"
}

configure() {
	sed -i "$1" s/study.yaml
}

# speaks STATUS ARGUMENT...: lt-study exits so, with no warning. $said is its output, on one line.
speaks() {
	run --separate-stderr lt-study "${@:2}" s
	same "$status $stderr" "$1 "
	local words
	read -rd '' -a words <<<"$output" || true
	said=${words[*]}
}

# advance, and test_now [--retest]. With LT_SIM=full, every step of every test must leave the study at rest.
advance() {
	speaks 0 run
	[ "${LT_SIM:-}" != full ] || at_rest
}

test_now() {
	speaks 0 certify "$@"
	[ "${LT_SIM:-}" != full ] || at_rest
}

# at_rest: another run is silent and changes nothing, the export has the results' counts, and the study verifies,
# unless a result is of inputs that are gone.
at_rest() {
	local before again
	before=$(find s -type f -exec cksum {} +)
	again=$(lt-study run s 2>&1)
	same "$again" ""
	same "$(find s -type f -exec cksum {} +)" "$before"
	same "$(exported)" "$(jq -rs 'unique_by(.schema) | map(.study.items | to_entries[] | select(.value > 0)) |
		group_by(.key) | map("\(.[0].key)=\(map(.value) | add)") | join(" ")' "$RESULT")"
	grep -qE '"status":"stale"|have added errors' "$RESULT" || lt-study verify s >/dev/null
}

# exported: "status=count ...", with the accepted labels of later items as `monitored`. Counts from the row's end,
# since a label may hold commas.
exported() {
	gzip -dc s/out/labels.csv.gz | sed 's/"[^"]*"//g' | awk -F, 'NR > 1 {
			count[$5 == "accepted" && $6 == "monitored" ? $6 : $5]++ }
		END { for (status in count) print status "=" count[status] }' | sort -t= -k1,1 | paste -sd' '
}

# exported_as ID: "label status".
exported_as() {
	gzip -dc s/out/labels.csv.gz | awk -F, -v id="$1" '$1 == id { print $3, $5 }'
}

# rewrite PROGRAM: runs awk on each row of each request file, and keeps the label and annotator that it leaves in
# `label` and `who`. It may read id, schema, draw, half, round, `nth` (the item's row, from 1) and `truth`, which is
# from truth.csv: id,label or id,label,schema.
rewrite() {
	awk -F, -v OFS=, 'function cell(name) { return name in at ? $at[name] : "" }
		NR == FNR { known[$1, $3] = $2; next }
		FNR == 1 { split("", at); for (i = 2; i <= NF; i++) at[$i] = i; round++; print >(FILENAME ".new"); next }
		{
			id = $1; schema = cell("schema"); label = cell("label"); who = cell("annotator")
			draw = cell("draw") + 0; half = cell("split"); nth = ++rows[id, schema]
			truth = (id, schema) in known ? known[id, schema] : known[id, ""]
		}
		'"$1"'
		{ $at["label"] = label; if ("annotator" in at) $at["annotator"] = who; print >(FILENAME ".new") }' \
		truth.csv s/requests/*.csv
	local file
	for file in s/requests/*.new; do mv "$file" "${file%.new}"; done
}

# answer [PROGRAM]: people give the truth in each blank row; then as rewrite, for those rows, which are `fresh`.
answer() {
	rewrite '{ fresh = label == "" } fresh { label = truth } fresh { '"${1:-}"' }'
}

round_file() {
	printf 's/requests/round-%03d.csv' "$1"
}

# asked ROUND: its ids. drawn DRAW: the id of that draw of the first round.
asked() {
	sed '1d; s/,.*//' "$(round_file "$1")"
}

drawn() {
	asked 1 | uniq | sed -n "$1p"
}

# rounds: "purpose=rows+purpose=rows ..." for each round that has a file.
rounds() {
	jq -rs 'map(select(.round) | .asks | map("\(.purpose)=\(.rows | length)") | join("+")) | join(" ")' s/looks.log
}

# called_for: the draws that the pilot's entry gives the main look.
called_for() {
	jq -es 'map(.staging.next // empty)[0]' s/looks.log
}

# finish [PROGRAM]: answers and runs until no round is open.
finish() {
	for _ in {1..20}; do
		[[ $said == *"Have people answer"* ]] || return 0
		answer "$@"
		advance
	done
	false
}

# A level is given as a share of delta = 0.1, in which term(k) is 6 / (pi k)^2.
TERM_OF='def term($k): 6 / pow(3.141592653589793 * $k; 2);'

# stands LOOK SHARE [CONDITION...]: the first result is that of this look.
stands() {
	holds ".look == $1" "$TERM_OF .alpha | near(0.1 * ($2))" "${@:3}"
}

# spent [DRAWS:SHARE...]: these are all the looks in s/looks.log, or in $LOG, numbered from 1.
spent() {
	local expected='' look
	for look in "$@"; do expected+="[${look/:/,}],"; done
	RESULT=${LOG:-s/looks.log} holds "$TERM_OF [${expected%,}]"' as $expected |
		[$all[] | select(.event == "look") | [.draws, (.tests[0].result | .alpha, .look)]] |
		length == ($expected | length) and (to_entries | all(.key as $i | .value |
			.[0] == $expected[$i][0] and (.[1] | near(0.1 * $expected[$i][1])) and .[2] == $i + 1))' >/dev/null && return
	jq -c 'select(.event == "look") | [.draws, (.tests[0].result | .look, .alpha, .status)]' "${LOG:-s/looks.log}"
	false
}
