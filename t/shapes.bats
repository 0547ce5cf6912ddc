#!/usr/bin/env bats
# Regions, segments, cuboids and traces through the programs. t/test-shapes.c checks the losses themselves.
# shellcheck disable=SC2016,SC2154 # jq expands its own $; bats sets $stderr
load helpers

# shapes FAMILY [ITEMS]: predictions.jsonl and truth.jsonl. Item i has i mod 3 shapes, or two more steps than that.
# People's lie a little to one side and come in the other order. On the first tenth of the items, whose confidence
# is lowest, the machine adds three of another class, or gets the last step wrong.
shapes() {
	local program='def shape($at; $class): {"label": $class} + {
			regions: (if $at % 20 < 10 then {bbox: [$at, 0, 8, 8]} else {polygon: [[$at, 0], [$at + 8, 0], [$at, 8]]} end),
			segments: {start: $at, "end": ($at + 8)},
			objects3d: {center: [$at, 0, 0], size: [8, 4, 2], yaw: 0.3}}[$family];
		def steps($i): [range($i % 3 + 2) | {step: ., "label": "cat"}];
		range($items) as $i | ($i < $items / 10) as $wrong | {id: "i\($i)"} +'
	jq -nc --arg family "$1" --argjson items "${2:-600}" "$program"'
		{confidence: (($i + 1) / $items), "label": (if $family == "traces" then steps($i) | if $wrong then .[-1].label = "dog" else . end
		else [shape(10 * range($i % 3); "cat"), shape(50 + range(3) | select($wrong); "dog") | .score = 0.9] end)}' >predictions.jsonl
	jq -nc --arg family "$1" --argjson items "${2:-600}" "$program"'
		{"label": (if $family == "traces" then steps($i) | .[0].label = null else [shape(10 * range($i % 3) + 0.5; "cat")] end | reverse)}' >truth.jsonl
}

# spoil FILE LINE LABEL: spoiled.jsonl, with that label on that line.
spoil() {
	LABEL=$3 awk -v line="$2" 'NR == line { $0 = "{\"id\":\"i" NR - 1 "\",\"label\":" ENVIRON["LABEL"] "}" } 1' "$1" >spoiled.jsonl
}

measure() {
	lt-certify --threshold 0 "$@" >result.jsonl
}

# play DIR TRUTH: answers a study's requests until it has no more.
play() {
	local round
	for round in $(seq -w 20); do
		lt-study run "$1" >/dev/null
		[ -e "$1/requests/round-0$round.csv" ] || return 0
		sed 1d "$1/requests/round-0$round.csv" | cut -d, -f1 | jq -Rc --slurpfile truth "$2" -n \
			'($truth | INDEX(.id)) as $by_id | $by_id[inputs] | {id, "label": .label}' >"$1/labels/$round.jsonl"
	done
	false
}

@test "each family is inferred, sampled, certified, estimated and exported" {
	for family in regions segments objects3d traces; do
		shapes "$family"
		lt-ppi --labels truth.jsonl predictions.jsonl >result.jsonl
		holds ".scheme.family == \"$family\"" '.estimand == "accuracy"' '.metrics.estimates | length == 1 and (.[0].estimate | near(0.9))'
		lt-sample -n 200 --seed 1 --answers truth.jsonl predictions.jsonl -o sample.csv
		lt-budget --human-labels 250 --labels sample.csv predictions.jsonl >result.jsonl
		holds '.status == "met"'
		lt-certify --error 0.05 --labels sample.csv predictions.jsonl >result.jsonl
		holds '.status == "met"' '.metrics.coverage | . > 0.8 and . < 0.95'
		lt-export --result result.jsonl --labels sample.csv predictions.jsonl -o export.jsonl
		jq -en --slurpfile machine predictions.jsonl --slurpfile truth truth.jsonl --slurpfile result result.jsonl '
			[inputs] | (map(select(.status == "accepted")) | length) == $result[0].metrics.delivered_by_source.model and
			all((.id[1:] | tonumber) as $i | .label == {accepted: $machine[$i], human: $truth[$i]}[.status].label)' export.jsonl
		rm sample.csv
	done
}

@test "the order of shapes and keys, number spelling, threads and a stored index change nothing" {
	shapes regions 3000
	measure --labels truth.jsonl predictions.jsonl
	jq -cS '.label |= (reverse | map(del(.score)))' predictions.jsonl | sed 's/,8,8]/,8.0,0.8e1]/g' | tac >other.jsonl
	lt-certify --threshold 0 --threads 3 --labels truth.jsonl other.jsonl | cmp - result.jsonl
	lt-scan --labels truth.jsonl other.jsonl -o stored.index
	lt-certify --threshold 0 --labels truth.jsonl stored.index | cmp - result.jsonl
	lt-certify --threshold 0 --family regions --labels truth.jsonl stored.index | cmp - result.jsonl
	sed '2s/,8,8]/,8,8.001]/' predictions.jsonl >other.jsonl
	lt-certify --threshold 0 --labels truth.jsonl other.jsonl >>result.jsonl
	holds '.predictions.digest != $all[1].predictions.digest'
}

@test "shapes as pandas prints them in a cell are read, and exported as JSON" {
	for family in regions traces; do
		shapes "$family" 30
		for table in predictions truth; do
			echo id,label,confidence >$table.csv
			jq -r '[.id, (.label | tojson | gsub("\""; "\u0027") | gsub("null"; "None")), .confidence] | @csv' $table.jsonl >>$table.csv
		done
		measure --labels truth.jsonl predictions.jsonl
		lt-certify --threshold 0 --labels truth.csv predictions.csv | cmp - result.jsonl
		lt-export --result result.jsonl --labels truth.csv predictions.csv -o export.jsonl
		same "$(jq -c .machine_label export.jsonl)" "$(jq -c .label predictions.jsonl)"
		same "$(jq -c .label export.jsonl)" "$(jq -c .label truth.jsonl)"
	done
}

@test "shapes are exported beside another schema's classes" {
	local box='[{"label":"cat","bbox":[0,0,1,1]}]'
	printf '{"id":"%s","schema":"%s","label":%s,"confidence":1}\n' a mood '"glad"' a things "$box" b things "$box" >predictions.jsonl
	head -n 2 predictions.jsonl >truth.jsonl
	for schema in mood things; do
		lt-certify --threshold 0 --schema $schema --labels truth.jsonl predictions.jsonl
	done >result.jsonl
	same "$(lt-export --result result.jsonl --labels truth.jsonl predictions.jsonl | jq -c 'select(.id == "b").label')" "$box"
}

@test "fractions of the image against pixels are refused, and other units that differ get a note" {
	shapes regions 30
	jq -c '(.label[] | .. | numbers) /= 64' truth.jsonl >fractions.jsonl
	refused "people's regions are in fractions of the image, and those of the source 'model' are not" \
		measure --labels fractions.jsonl predictions.jsonl
	refused "people's regions are not in fractions" lt-ppi --labels truth.jsonl fractions.jsonl
	lt-ppi --labels fractions.jsonl fractions.jsonl >result.jsonl
	holds 'says("units") | not'
	shapes segments 30
	jq -c '(.label[] | .start, .end) *= 1000' predictions.jsonl >milliseconds.jsonl
	measure --labels truth.jsonl milliseconds.jsonl
	holds 'says("gives far larger coordinates than people do")'
}

@test "boxes that are given as two corners get a note" {
	jq -nc 'range(30) | {id: ., "label": [{"label": "cat", bbox: [10 * ., 50, 40, 60]}]}' >truth.jsonl
	jq -c '.label[].bbox |= [.[0], .[1], .[0] + .[2], .[1] + .[3]]' truth.jsonl >corners.jsonl
	for pair in "truth corners" "corners truth" "truth truth"; do
		lt-ppi --labels "${pair% *}.jsonl" "${pair#* }.jsonl"
	done >result.jsonl
	holds "says(\"the source's look like two corners\")" "\$all[1] | says(\"people's look like two corners\")" \
		'$all[2] | says("corners") | not'
}

@test "the tolerance is a loss" {
	shapes segments 300
	measure --tolerance 0.12 --labels truth.jsonl predictions.jsonl # the IoU is 7.5 / 8.5
	holds '.metrics.measured_error | near(0.1)' '.wrong_if == "has a mean IoU below 0.88 with people'"'"'s segments"'
	measure --tolerance 0.11 --labels truth.jsonl predictions.jsonl
	holds '.metrics.measured_error | near(0.7)'
}

@test "a machine that finds nothing takes its family from people" {
	shapes segments 30
	jq -c '.label = []' predictions.jsonl >empty.jsonl
	lt-ppi --labels truth.jsonl empty.jsonl >result.jsonl
	holds '.scheme.family == "segments"' '.metrics.estimates | length == 1 and (.[0].estimate | near(1 / 3))'
}

@test "the classes of shapes are spelled as other labels are" {
	shapes regions 300
	sed -i 's/"cat"/"Cat "/g' truth.jsonl
	measure --labels truth.jsonl predictions.jsonl
	holds '.metrics.measured_error | near(0.1)'
	measure --scheme-labels CAT --labels truth.jsonl predictions.jsonl
	holds '.metrics.measured_error == 0' 'says("count as missing: 30")'
	refused "truth.jsonl:" measure --scheme-labels cart,dog --labels truth.jsonl predictions.jsonl
}

@test "a malformed shape is refused with its file, line and cause" {
	while IFS='|' read -r family label cause; do
		[ "$family" = "${made:-}" ] || shapes "$family" 30
		made=$family
		head -n 12 truth.jsonl >sample.jsonl
		spoil predictions.jsonl 20 "$label"
		refused "$cause" measure --labels sample.jsonl spoiled.jsonl
		contains "$stderr" "spoiled.jsonl:20: "
		refused "spoiled.jsonl:20: " measure --family "$family" --labels sample.jsonl spoiled.jsonl
		refused "spoiled.jsonl:20: " lt-sample -n 5 --seed 1 spoiled.jsonl
		spoil truth.jsonl 20 "$label"
		refused "$cause" measure --labels spoiled.jsonl predictions.jsonl
		contains "$stderr" "spoiled.jsonl:20: "
		refused "spoiled.jsonl:20: " lt-resolve spoiled.jsonl
	done <<-'END'
		regions|[{"label":"cat","polygon":[[0,0],[2,2],[2,0],[0,2]]}]|the polygon crosses
		regions|[{"label":"cat","bbox":[0,NaN,1,1]}]|finite numbers
		regions|[{"bbox":[0,0,1,1]}]|the key 'label' is missing
		regions|[{"label":"cat"}]|'bbox' or 'polygon'
		regions|[0,0,1,1]|a list of regions
		regions|[{"label":"cat","start":1,"end":2}]|a list of regions
		regions|"[{'label': 'cat', 'bbox': array([0, 0, 1, 1])}]"|json.dumps
		regions|"[{'label': 'cat', 'bbox': [0, 0, -1, 1]}]"|negative width
		regions|"[{\"label\": \"ca"|a list of regions
		segments|[{"label":"cat","start":2,"end":1}]|its end, 1, is before its start, 2
		objects3d|[{"label":"cat","center":[0,0,0]}]|the key 'size' is missing
		traces|[{"step":1,"label":"cat"},{"step":1,"label":"dog"}]|step 1 twice
	END
}

@test "a word among shapes is a missing answer, once the family is stated" {
	shapes regions 30
	spoil predictions.jsonl 20 '"sorry"'
	refused "spoiled.jsonl:20: a label is a word or a number" measure --labels truth.jsonl spoiled.jsonl
	measure --family regions --labels truth.jsonl spoiled.jsonl
	holds 'says("count as missing: 1")' '.metrics.coverage | near(29 / 30)'
}

@test "what makes no sense for shapes is refused" {
	shapes segments 30
	set -- --labels truth.jsonl predictions.jsonl
	refused "have no prevalence; use --estimand accuracy" lt-ppi --estimand prevalence "$@"
	refused "shapes or steps" lt-ppi --estimand mean "$@"
	refused "have no mean" lt-ppi --estimand mean --family segments "$@"
	refused "--per-class needs nominal or ordinal" lt-certify --error 0.1 --per-class "$@"
	refused "segments" lt-dist "$@"
	refused "needs labels on a scale" lt-alttest --metric neg_rmse --family segments "$@"
	refused "dawid_skene needs nominal or ordinal" lt-resolve --truth dawid_skene truth.jsonl
	refused "predictions.jsonl:1: a label is not a list of regions" measure --family regions "$@"
}

@test "the certificate gives the share of steps that people checked" {
	shapes traces 30
	measure --labels truth.jsonl predictions.jsonl
	holds '.steps | .listed == 90 and .checked == 60'
	contains "$(lt-cert-report --format md result.jsonl)" "66.7% (60 of 90"
}

@test "a trace with no step marked is a gap" {
	shapes traces 30
	lt-sample -n 20 --seed 1 --answers truth.jsonl predictions.jsonl |
		jq -c 'if .draw == 3 then .label = {steps: [{index: 0, reward: 0}]} else . end' >sample.jsonl
	measure --labels sample.jsonl predictions.jsonl
	holds 'says("gap at 3")' '.labels_used == 19'
}

@test "answers resolve to the medoid, and the alt-test scores by the loss" {
	shapes segments 90
	for person in 0 1 2; do
		jq -c --argjson p "$person" '.annotator = "p\($p)" | .label[].end += $p' truth.jsonl
	done >panel.jsonl
	same "$(lt-resolve panel.jsonl | jq -c .label)" "$(jq -c 'select(.annotator == "p1").label' panel.jsonl)"
	jq -c 'select(.annotator == "p1") | del(.annotator)' panel.jsonl >middle.jsonl
	lt-alttest --epsilon 0.1 --labels panel.jsonl middle.jsonl >result.jsonl
	holds '.metric == "neg_loss"' '.metrics.advantage_probability == 1'
	jq -c '.label[].end -= 2' middle.jsonl >short.jsonl # within the tolerance, but behind every person
	lt-alttest --epsilon 0.1 --labels panel.jsonl short.jsonl >result.jsonl
	holds '.metrics.advantage_probability | near(1 / 3)'
}

@test "a field that holds the machine's shapes is not shown" {
	shapes segments 60
	jq -c '.raw = {found: .label} | .clip = "x.wav" | select(.label != [])' predictions.jsonl >fields.jsonl
	same "$(lt-sample -n 20 --seed 1 fields.jsonl | jq -sc 'map([has("raw"), has("clip")]) | unique')" '[[false,true]]'
}

@test "a study of each family" {
	for family in regions segments objects3d traces; do
		shapes "$family"
		lt-study init "$family" --predictions predictions.jsonl --error 0.05 --seed 1
		sed -i 's/^    annotation_type.*/&\n    labels: [cat, dog]/' "$family/study.yaml"
		play "$family" truth.jsonl
		RESULT=$family/out/results.jsonl holds '.status == "met"' ".scheme.family == \"$family\""
		lt-study verify "$family"
	done
	contains "$(cat traces/out/certificate.md)" "Trace steps that people checked"
}

# The errors are those that each corpus's SOURCE.md gives, from an exhaustive matching.
@test "voc2007-boxes and desed-segments" {
	need_data
	while read -r corpus source error; do
		set -- --source "$source" "$DATA/$corpus/predictions.jsonl.gz"
		measure --labels "$DATA/$corpus/humans.jsonl.gz" "$@"
		near "$(jq .metrics.measured_error result.jsonl)" "$error" 0.00005
		lt-sample -n 500 --seed 7 --answers "$DATA/$corpus/humans.jsonl.gz" "$3" -o "$corpus.csv"
		lt-ppi --confidence 0.999 --labels "$corpus.csv" "$@" >result.jsonl
		holds ".metrics.estimates[0] | .lower < 1 - $error and .upper > 1 - $error and .upper - .lower < 0.2"
		lt-certify --error 0.5 --labels "$corpus.csv" "$@" >result.jsonl
		holds '.status == "met"'
	done <<-END
		voc2007-boxes yolov2 0.4079
		desed-segments student 0.6301
	END
}

@test "a study of voc2007-boxes, with its two detectors in a cascade" {
	need_data
	gzip -dc "$DATA/voc2007-boxes/humans.jsonl.gz" >truth.jsonl
	lt-study init voc --predictions "$DATA/voc2007-boxes/predictions.jsonl.gz" --error 0.3 --seed 7
	play voc truth.jsonl
	RESULT=voc/out/results.jsonl holds '.status == "met"' '.scheme.family == "regions"'
	lt-study verify voc
}
