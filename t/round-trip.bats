#!/usr/bin/env bats
# A sample goes to Label Studio and comes back. jq plays Label Studio, which keeps a task's data as it is.
# shellcheck disable=SC2016,SC2154 # jq expands its own $; bats sets $stderr
load helpers

# annotate [FILTER]: tasks.json becomes an export, from last to first, in which user 1 gives the truth.
# The filter edits each task's annotation, and has $task.
annotate() {
	jq --rawfile truth truth.csv '($truth | split("\n") | map(split(",") | select(.[1]) | {(.[0]): .[1]}) | add) as $label_of
		| to_entries | reverse | map(.value.data as $task | {id: (.key + 1), data: $task, predictions: [], annotations: [
			{completed_by: 1, was_cancelled: false, parent_prediction: null,
			result: [{from_name: "choice", type: "choices", origin: "manual", value: {choices: [$label_of[$task.lt_id]]}}]}
			| '"${1:-.}"']})' tasks.json
}

# design FILE: what a table says of each draw, in the order of the ids.
design() {
	for name in id draw pi split request; do
		column_of <(sed '1s/^\xef\xbb\xbf//' "$1") "$name" >"$name.column"
	done
	paste id.column draw.column pi.column split.column request.column | sort
}

is_blind() {
	same "$(jq -c 'map(keys) | unique' tasks.json)" '[["data"]]'
	same "$(jq -c '[.[].data | keys[] | select(startswith("lt_") | not)] | unique' tasks.json)" '["topic"]'
	run -1 grep -E 'cat|dog|fox' tasks.json
}

@test "ids, draws, pi, halves and request keys come back, and the result is that of the sheet" {
	corpus
	sed -i '2,$s/^i/0/' predictions.csv truth.csv
	options=(--sheet --by topic --min-per-group 20)
	lt-sample -n 400 "${options[@]}" predictions.csv | lt-split >blank.csv
	lt-import --to label-studio blank.csv -o tasks.json
	is_blind
	annotate | lt-import --from label-studio -o labels.csv 2>stderr
	same "$(<stderr)" ""
	same "$(design labels.csv)" "$(design blank.csv)"
	same "$(design labels.csv | cut -f3 | sort -u | wc -l)" 2

	lt-sample -n 400 "${options[@]}" --answers truth.csv predictions.csv | lt-split >sample.csv
	certify --error 0.15
	holds '.status == "met"'
	lt-certify --error 0.15 --labels labels.csv predictions.csv | cmp - result.jsonl
}

@test "a draw that was cancelled, prefilled or left out of the export is a gap" {
	flat
	lt-sample -n 200 predictions.csv | lt-import --to label-studio >tasks.json
	annotate '.was_cancelled = ($task.lt_draw == "3") | if $task.lt_draw == "5" then .parent_prediction = 8 else . end' |
		jq 'map(select(.data.lt_draw != "7"))' | lt-import --from label-studio -o sample.csv
	certify --error 0.1
	holds '.metrics.thresholds[0] | .n == 200 and .errors == 3'
}

@test "a study takes its rounds back as it would the filled sheets" {
	corpus
	for study in sheet tasks; do
		lt-study init "$study" --predictions predictions.csv --error 0.15 --seed 7
		lt-study run "$study"
	done
	for round in round-001.csv round-002.csv; do
		lt-import --to label-studio "tasks/requests/$round" -o tasks.json
		is_blind
		annotate | lt-import --from label-studio -o "tasks/labels/$round"
		for name in draw request; do
			same "$(column_of "tasks/labels/$round" "$name" | tac)" "$(column_of "tasks/requests/$round" "$name")"
		done
		awk -F, -v OFS=, 'NR == FNR { truth[$1] = $2; next } FNR > 1 { $3 = truth[$1] } 1' \
			truth.csv "sheet/requests/$round" >"sheet/labels/$round"
		lt-study run sheet
		lt-study run tasks
	done
	for study in sheet tasks; do
		lt-study verify "$study"
		jq -c '{status, statement, look, alpha, labels_used, metrics}' "$study/out/results.jsonl" >"$study.result"
	done
	asked=$(cat tasks/labels/* | grep -c ,false)
	RESULT=tasks.result holds ".labels_used == $asked"
	cmp sheet.result tasks.result
}

@test "a study tests nothing on answers that started from predictions" {
	corpus
	lt-study init study --predictions predictions.csv --error 0.15 --seed 7
	lt-study run study
	lt-import --to label-studio study/requests/round-001.csv -o tasks.json
	annotate '.result[0].origin = "prediction"' | lt-import --from label-studio -o study/labels/export.csv
	lt-study run study
	RESULT=study/out/results.jsonl holds '.status == "insufficient"' '.labels_used == 0'
}

@test "tasks show text as it was, and have no field named id" {
	printf 'uid,label,id,text\n-a,x,7,"=1, ""two"""\n' | lt-sample -n 1 --sheet --column id=uid | lt-import --to label-studio >tasks.json
	same "$(jq -c '.[].data | [.lt_id, .text, .item_id, has("id")]' tasks.json)" '["-a","=1, \"two\"","7",false]'
	printf 'uid,label,id\na,,7\n' | lt-import --to label-studio --column id=uid >tasks.json
	same "$(jq -c '.[].data | [.lt_id, .item_id, has("id")]' tasks.json)" '["a","7",false]'
}

@test "predictions never become tasks, and answered rows and other schemas are left out aloud" {
	corpus 10
	refused "'confidence' would show people" lt-import --to label-studio predictions.csv
	printf 'id,schema,label\na,s,yes\nb,s,\nc,t,\n' >sample.csv
	run -0 --separate-stderr lt-import --to label-studio --schema s sample.csv
	same "$(jq -c 'map(.data.lt_id)' <<<"$output")" '["b"]'
	contains "$stderr" "sample.csv:2: left out a row that has its answer"
	contains "$stderr" "sample.csv:4: left out a row of the schema 't'"
	refused "tasks are JSON" lt-import --to label-studio sample.csv -o tasks.csv
}
