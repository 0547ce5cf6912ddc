#!/usr/bin/env bats
# lt-import --from. The expected tables are worked out from the files in t/import, by each format's own docs.
# shellcheck disable=SC2154 # bats sets $stderr
load helpers

# imports TOOL FILE [OPTION...]: $output and $stderr, for a file of t/import.
imports() {
	run -0 --separate-stderr lt-import --from "$1" "$ROOT/t/import/$2" "${@:3}"
}

# rows KEYS ROW...: those keys of $output's rows, as JSON arrays.
rows() {
	same "$(jq -c "[$1]" <<<"$output")" "$(printf '%s\n' "${@:2}")"
}

# rejects TEXT TOOL CONTENT [OPTION...]
rejects() {
	printf '%s\n' "$3" >input
	refused "$1" lt-import --from "$2" input "${@:4}" -o table.csv
	[ ! -e table.csv ]
}

# with_result TYPE VALUE: a Label Studio export whose one result starts on line 2.
with_result() {
	printf '[{"data":{"id":1},"annotations":[{"result":[\n{"from_name":"q","type":"%s",%s"value":%s}]}]}]' \
		"$1" "${SIZE-\"original_width\":10,\"original_height\":10,}" "$2"
}

@test "Label Studio: a row for each annotation and control; cancelled is blank, and prefilled is saw_machine" {
	imports label-studio label-studio.json
	rows '.id, .schema, .annotator, .label, .saw_machine' \
		'["a","mood","3","café",false]' '["a","stars","3",4,false]' '["a",null,"bo@example.com",null,null]' \
		'["123456789012345678901","mood","3",["sad","angry"],true]' \
		'["123456789012345678901","topic","5","animal/cat",true]' '["c",null,null,null,null]'
	contains "$stderr" "label-studio.json:2: left out a result of type 'textarea'"
	contains "$stderr" "label-studio.json:11: an annotation started from a prediction"
	contains "$stderr" "label-studio.json:21: a task has no annotation"
}

@test "Label Studio: one control's answers never stand in for another's" {
	refused "choose one with --control" lt-import --from label-studio --schema mood "$ROOT/t/import/label-studio.json" -o t.csv
	imports label-studio label-studio.json --schema feeling --control mood
	rows '.schema, .label' '["feeling","café"]' '["feeling",null]' '["feeling",["sad","angry"]]' '["feeling",null]' '["feeling",null]'
	contains "$stderr" "left out a result of the control 'topic'"
}

@test "Label Studio: tasks with no prediction stay in the same corpus" {
	imports label-studio label-studio.json --as predictions
	rows '.schema, .source, .label, .confidence' '[null,null,null,null]' '[null,null,"sad",0.75]' '[null,null,null,null]'
	jq '.[0].predictions = [.[1].predictions[0] | .model_version = "v2" | del(.score) | .result[0].score = 0.5]' \
		"$ROOT/t/import/label-studio.json" >two.json
	refused "'v2' and 'v1'; choose one with --source" lt-import --from label-studio --as predictions two.json -o t.csv
	run -0 --separate-stderr lt-import --from label-studio --as predictions --source v2 two.json
	rows '.source, .label, .confidence' '["v2","sad",0.5]' '["v2",null,null]' '["v2",null,null]'
	rejects "export a snapshot" label-studio '[{"data":{"id":1},"predictions":[7]}]' --as predictions
}

@test "Label Studio: percent becomes pixels, and a rotated box its corners" {
	imports label-studio label-studio-regions.json --column id=image --sets
	# The rotated box is that of label-studio-converter's issue 101: its centre is at 25% and 50%.
	rows '.id, .label' \
		'["a.jpg",[{"label":"cat","bbox":[100,100,305,200]},{"label":"dog","polygon":[[300,100],[300,400],[200,400],[200,100]]}]]' \
		'["b.jpg",[{"label":"fox","polygon":[[0,0],[100,0],[100,25]]}]]' \
		'["c.wav",[{"label":"Dog","start":1.25,"end":2.5}]]' '["d.jpg",[]]'
	contains "$stderr" "left out a result of type 'choices'"
	imports label-studio label-studio-regions.json --fractions
	rows '.id, .label[0].bbox, .label[1].polygon' \
		'["1",[0.1,0.2,0.305,0.4],[[0.3,0.2],[0.3,0.8],[0.2,0.8],[0.2,0.2]]]' '["2",null,null]' '["3",null,null]' '["4",null,null]'
	contains "$stderr" "add --sets"
	contains "$stderr" "--column id=KEY (4 times)"
}

@test "a malformed shape is refused with its line" {
	rejects "input:2: a box needs four numbers" label-studio "$(with_result rectanglelabels '{"x":1,"y":1,"height":1}')"
	rejects "input:2: a box needs four numbers" label-studio "$(with_result rectanglelabels '{"x":1,"y":1,"width":1}')"
	rejects "input:2: a box has a negative" label-studio "$(with_result rectanglelabels '{"x":1,"y":1,"width":-1,"height":1}')"
	rejects "input:2: a box has a negative" label-studio "$(with_result rectanglelabels '{"x":1,"y":1,"width":-1,"height":1,"rotation":9}')"
	rejects "input:2: a polygon needs three" label-studio "$(with_result polygonlabels '{"points":[[1,1],[2,2]]}')"
	rejects "several images" label-studio "$(with_result rectanglelabels '{"x":1,"y":1,"width":1,"height":1},"item_index":1')"
	rejects "input:2: a segment ends before" label-studio "$(with_result labels '{"start":2,"end":1}')"
	rejects "add --fractions" label-studio "$(SIZE='' with_result rectanglelabels '{"x":1,"y":1,"width":1,"height":1}')"
	rejects "input:2: 'bbox': a box needs" coco $'[{"image_id":1,"category_id":1,"score":1,\n"bbox":[1,2,3,NaN]}]'
	rejects "input:1: a segment needs" potato '{"instance_id":1,"user_id":1,"labels":{"s":{"_data":"{\"segments\":[{}]}"}}}'
}

@test "OpenAI: confidence is the reply's probability, and failures stay in the corpus" {
	imports openai openai.jsonl --source gpt
	rows '.id, .source, .label' '["a","gpt","positive"]' '["b","gpt",null]' '["c","gpt",null]' '["d","gpt",null]' \
		'["e","gpt",null]' '["f","gpt","negative"]'
	near "$(jq -s '.[0].confidence | log' <<<"$output")" -0.75 1e-9
	same "$(jq -s 'map(.confidence | values) | length' <<<"$output")" 1
	contains "$stderr" "openai.jsonl:2: a request failed with 'batch_expired'"
	contains "$stderr" "openai.jsonl:3: a request failed with '429'"
	contains "$stderr" "refused or filtered, so its row has no label (2 times)"
	same "$(lt-sample -n 100 <<<"$output" | wc -l)" 6
	same "$(sed 's/:200,/:200.0,/' "$ROOT/t/import/openai.jsonl" | lt-import --from openai --source gpt)" "$output"
}

@test "OpenAI: in a JSON reply, only the label's own tokens count" {
	imports openai openai-structured.json --answer-key label --column id=item
	rows '.id, .label' '["a","spam"]' '["b",["x","y"]]' '["c",null]'
	near "$(jq -s '.[0].confidence | log' <<<"$output")" -0.1875 1e-9
	imports openai openai-structured.json --column id=id
	contains "$stderr" "--answer-key"
	refused "--column id=KEY" lt-import --from openai "$ROOT/t/import/openai-structured.json"
}

@test "OpenAI: requests and impossible probabilities are refused, and mixed models are named" {
	rejects "give the output and error files" openai '{"custom_id":"a","method":"POST","body":{"messages":[]}}'
	rejects "at most 0" openai '{"custom_id":"a","choices":[{"message":{"content":"x"},"logprobs":{"content":[{"logprob":0.9}]}}]}'
	sed '6s/"model":"m"/"model":"n"/' "$ROOT/t/import/openai.jsonl" >mixed.jsonl
	contains "$(lt-import --from openai mixed.jsonl 2>&1)" "mixed.jsonl:6: the models 'm' and 'n'"
}

@test "COCO: a row for every image, whatever the order of the lists" {
	imports coco coco.json --column id=file_name
	rows '.[]' '["a.jpg",[{"label":"dog","bbox":[1,2,3.5,4]},{"label":"cat","bbox":[5,5,1,1]}]]' \
		'["b.jpg",[{"label":"cat","bbox":[0,0,9,9]}]]' '["c.jpg",[]]'
	contains "$stderr" "coco.json:9: left out a crowd"
	imports coco coco.json --polygons
	rows '.id, .label[].polygon' '["7",[[1,2],[4.5,2],[1,6]],null]' '["8",[[0,0],[2,0],[0,2]],[[9,9],[7,9],[9,7]]]' '["9"]'
	contains "$stderr" "coco.json:8: an object has a mask"
}

@test "COCO: results are predictions, as sure as their lowest kept score" {
	imports coco coco-results.json --images "$ROOT/t/import/coco.json"
	rows '.[]' '["7",[{"label":"dog","bbox":[1,2,3,4],"score":0.9},{"label":"cat","bbox":[5,5,1,1],"score":0.5}],0.5]' \
		'["8",[],0]' '["9",[],0]'
	contains "$stderr" "coco-results.json:3: left out a detection"
	imports coco coco-results.json --min-score 0.1
	rows '.id, .label[0].label, .confidence' '["7","2",0.5]' '["8","1",0.2]'
	contains "$stderr" "add --images"
}

@test "COCO: files that do not belong together are refused" {
	cp "$ROOT"/t/import/coco*.json .
	rejects "input:1: image '1' is not among" coco '[{"image_id":1,"category_id":1,"bbox":[0,0,1,1],"score":0}]' --images coco.json
	rejects "category '3' is not among" coco '[{"image_id":7,"category_id":3,"bbox":[0,0,1,1],"score":1}]' --images coco.json
	rejects "from 0 to 1" coco '[{"image_id":7,"category_id":1,"bbox":[0,0,1,1],"score":95}]'
	rejects "expected an object with 'images'" coco '{"a": {"b": 1}}'
	refused "image '7' is listed twice" lt-import --from coco coco.json coco.json
	refused "give the annotations as --images" lt-import --from coco coco.json coco-results.json
}

@test "COCO: the boxes of VOC 2007 come back as they are in the corpus" {
	need_data
	gzip -dc "$DATA/voc2007-boxes/predictions.jsonl.gz" | jq -c 'select(.source == "yolov2")' >expected.jsonl
	jq -s '{images: map({id}), categories: ([.[].label[].label] | unique | map({id: ., name: .}))}' expected.jsonl >images.json
	jq -s '[.[] | .id as $id | .label[] | {image_id: $id, category_id: .label, bbox, score}]' expected.jsonl |
		lt-import --from coco --images images.json --source yolov2 | jq -c . | cmp - expected.jsonl
}

@test "alt-test: nested or flat, as labels or as predictions" {
	imports alttest alttest.json
	rows '.[]' '["1","ann","A"]' '["café","ann",3]' '["x","ann",["b","a"]]' '["1","b\"o",null]' '["x","b\"o",null]'
	same "$(lt-import --from alttest --as predictions --source gpt <<<'{"a": 1}')" '{"id":"a","source":"gpt","label":1}'
	same "$(lt-import --from alttest --as predictions <<<'{"gpt": {"a": 1}}')" '{"id":"a","source":"gpt","label":1}'
	rejects "some are not" alttest '{"a": 1, "b": {"a": 1}}'
	rejects 'expected {"annotator"' alttest '[1]'
	rejects "add --as predictions" alttest '{"a": 1}' --source gpt
}

@test "Potato: JSONL and CSV give the same labels, and machines are kept apart" {
	printf '%s\n' id,schema,annotator,label a,mood,ann,glad a,size,ann,0 'a,tags,ann,"[""x"",""v1.0""]"' \
		b,mood,ann,0 b,rate.speed,ann,3 c,,bo, >expected.csv
	for export in potato.jsonl potato.csv; do
		imports potato "$export" -o labels.csv
		cmp labels.csv expected.csv
		for left_out in "spans'" "'free_response'" "row of 'bot'"; do
			contains "$stderr" "$left_out"
		done
		imports potato "$export" --as predictions -o predictions.csv
		same "$(<predictions.csv)" $'id,schema,source,label\nb,mood,bot,sad'
	done
	imports potato potato.jsonl --schema tags --sets
	rows '.id, .schema, .label' '["a","tags",["x","v1.0"]]' '["b","tags",[]]' '["c","tags",[]]'
	same "$(printf 'instance_id,user_id,q.4,q.5,q\na,ann,4,5,4\n' | lt-import --from potato | tail -1)" a,q,ann,4
	same "$(printf 'instance_id,user_id,q.4,q.5\na,ann,4.0,\n' | lt-import --from potato | tail -1)" a,q,ann,4
	rejects "must be human, tool or llm" potato $'instance_id,user_id,annotator_origin\na,ann,cat'
}

@test "Potato: regions and segments" {
	imports potato potato-shapes.jsonl
	rows '.schema, .label' \
		'["things",[{"label":"cat","bbox":[0.1,0.2,0.3,0.4]},{"label":"dog","polygon":[[0,0],[1,0],[1,0.5]]}]]' \
		'["sounds",[{"label":"Dog","start":1.5,"end":2}]]' '["things",[]]'
	contains "$stderr" "left out a shape of type 'mask'"
	contains "$stderr" "in fractions of the image"
}

@test "Potato: cuboids and traces are scored under their schemes' names, and a video's tracks are named" {
	jq -nc '{instance_id: "a", user_id: "ann", labels: {
		cars: {_data: [{type: "cuboid_3d", "label": "car", coordinates: {center: [1, 0, 0], size: [4, 2, 2], rotation: [0, 0, 0, 1]}}] | tojson},
		plan: {plan: {steps: [{index: 0, reward: 1}, {index: 1, reward: -1}, {index: 2, reward: 0}], mode: "per_step"} | tojson},
		clip: {_data: {segments: [], keyframes: [], tracks: {t1: {}}} | tojson}}}' >export.jsonl
	run -0 --separate-stderr lt-import --from potato export.jsonl -o labels.csv
	contains "$stderr" "left out a recording's 'tracks'"
	contains "$stderr" "a 'reward' of 0"
	lacks "$stderr" keyframes
	jq -nc '{id: "a", confidence: 1} + ({schema: "cars", "label": [{"label": "car", center: [0, 0, 0], size: [4, 2, 2]}]},
		{schema: "plan", "label": [range(3) | {step: ., "label": (1 - 2 * (. % 2))}]})' >predictions.jsonl
	for schema in cars plan; do
		lt-certify --threshold 0 --schema $schema --labels labels.csv predictions.jsonl >result.jsonl
		holds '.labels_used == 1' '.metrics.measured_error == 0'
	done
	rejects "input:1: a cuboid needs" potato '{"instance_id":1,"user_id":1,"labels":{"q":{"_data":"[{\"type\":\"cuboid_3d\"}]"}}}'
}

@test "someone who drew only masks did not say that there is nothing" {
	output=$(with_result brushlabels '{"rle":[1],"brushlabels":["cat"]}' | lt-import --from label-studio --sets 2>notes)
	rows .label '[null]'
	contains "$(<notes)" "all that was marked is left out"
	output=$(with_result brushlabels '{"rle":[1],"brushlabels":["cat"]}' | lt-import --from label-studio --sets --control boxes)
	rows .label '[[]]'
	output=$(with_result textarea '{"text":["empty"]}' | lt-import --from label-studio --sets)
	rows .label '[[]]'
	output=$(jq -nc '{instance_id: 1, user_id: 1, labels: {q: {_data: [{type: "mask", "label": "cat"}] | tojson}}}' | lt-import --from potato)
	rows .label '[null]'
}

@test "Potato: answers with a scheme's name count for a sample that names none" {
	flat 500
	lt-sample -n 60 predictions.csv >sample.csv
	column_of sample.csv id | jq -Rc '{instance_id: ., user_id: "ann", labels: {mood: {yes: true}}}' |
		lt-import --from potato -o labels.csv
	certify --error 0.1 --labels labels.csv
	holds '.labels_used == 60'
}

@test "wide: a row for each answer, and one for an item that has none" {
	imports wide wide.csv --answer-columns ann,Bo,P_3
	same "$output" "$(printf '%s\n' id,annotator,label,text,draw '007,ann,yes,"Good, really",1' '007,bo,no,"Good, really",1' \
		'007,P_3,yes,"Good, really",1' b,bo,no,Bad,2 c,,,Unread,3)"
	contains "$stderr" "wide.csv:3: took NA for no answer"
	imports wide wide.csv --answer-columns ann --as predictions --missing '' -o predictions.jsonl
	output=$(<predictions.jsonl)
	rows '.id, .source, .label' '["007","ann","yes"]' '["b","ann","NA"]' '["c","ann",null]'
	imports wide wide.csv
	contains "$stderr" "took 'P_3', 'ann', 'bo' and 'text' for columns of answers"
	same "$(printf 'uid;ann\na;1,125\nb;-\n' | lt-import --from wide --column id=uid --missing -)" $'id,annotator,label\na,ann,1.125\nb,,'
	rejects "there is no column 'anne'" wide $'id,ann\na,x' --answer-columns anne
	rejects "no column of answers" wide $'id,label\na,x'
}

@test "records may be cut anywhere, and threads change neither the table nor the notes" {
	jq -nc 'range(6000) | {data: {id: ., text: ("]}\\\"," * (. % 90))}, annotations: [{was_cancelled: (. % 7 == 6),
		result: [{from_name: "q", type: "choices", value: {choices: ["c\(. % 3)"]}}]}]}' >lines
	jq -r '"\(.data.id),\(.annotations[0] | if .was_cancelled then "" else .result[0].value.choices[0] end)"' lines >expected
	jq -s . lines | gzip -1 >pretty
	jq -sc . lines >array
	for export in lines pretty array; do
		for threads in 1 4; do
			lt-import --from label-studio --threads "$threads" "$export" -o table.csv 2>"notes-$threads"
			cut -d, -f1,4 table.csv | sed 1d | cmp - expected
		done
		cmp notes-1 notes-4
		contains "$(<notes-1)" "(857 times)"
	done
	sed '5000s/"data"/"data" 1/; 5900s/^/]/' lines >broken
	refused "broken:5000: this is not valid JSON" lt-import --from label-studio --threads 4 broken -o table.csv
	jq -n '[range(3) | {key: "p\(.)", value: ([range(20000) | {key: "i\(.)", value: .}] | from_entries)}] | from_entries' |
		lt-import --from alttest -o table.csv
	same "$(tally table.csv annotator)" "p0=20000 p1=20000 p2=20000"
}

@test "broken JSON is refused, with its line" {
	for broken in $'{"a":1\n"b":2}' $'{"a":1,\n}' $'{\n"a" 1}' $'{"a":1}\n]' $'{\n"\\u12":1}' $'{\n"a":tru}' $'{\na:1}'; do
		rejects "input:2: this is not valid JSON" alttest "$broken"
	done
	rejects "cut short" alttest '{"a": {"b": 1}'
	rejects "input:2: the JSON is cut short" label-studio $'[\n{"data": {\n"id": "a'
	rejects "the file is empty" openai ''
	rejects "not JSON-MIN" label-studio '[{"id": 1, "text": "x", "sentiment": "glad"}]'
	gzip -c "$ROOT/t/import/coco.json" | head -c 200 >cut.gz
	refused "truncated" lt-import --from coco cut.gz
}

@test "a UTF-8 mark and CRLF change nothing, and another encoding must be named" {
	lt-import --from alttest <<<'{"é": {"a": 1}}' >clean
	printf '\xef\xbb\xbf{"é":\r\n{"a": 1}}\r\n' | lt-import --from alttest | cmp - clean
	for encoding in utf-16 utf-16le latin1; do
		iconv -f utf-8 -t "$encoding" <<<'{"é": {"a": 1}}' >encoded
		refused "--encoding" lt-import --from alttest encoded
		lt-import --from alttest --encoding "$encoding" encoded | cmp - clean
	done
}

@test "input past a limit is refused before it ends" {
	endless() { { printf '%s' "$1" && yes "$2"; } | timeout 60 lt-import --from "$3"; }
	refused "limit of 64 MiB" endless '[{"data": "' "$(printf '%0999d' 0)" label-studio
	refused "deeper than the limit of 64" endless '' '[' coco
}

@test "an option that would be ignored is refused" {
	refused "give either --from" lt-import -
	refused "the choices are" lt-import --from brat -
	refused "--polygons does not go with --from wide" lt-import --from wide --polygons -
	refused "--column label does not go" lt-import --from openai --column label=x -
	refused "No space left" lt-import --from alttest "$ROOT/t/import/alttest.json" -o /dev/full
}
