# Each threaded path gives on 2 and on 8 threads what it gives on one, for inputs that keep them all busy.
# .ci/run also runs this under ThreadSanitizer, with the other gzip engine. LT_REFERENCE then names the folder of
# the usual programs, which do the run on one thread.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $output and $stderr
load study-files

# alike JOB: the function writes the same files, once gunzipped, whatever the options in T.
alike() {
	local threads
	for threads in 1 2 8; do
		mkdir "$threads"
		T=(--threads "$threads")
		(
			cd "$threads" || exit
			[ "$threads" != 1 ] || PATH=${LT_REFERENCE:+$LT_REFERENCE:}$PATH
			"$1"
		)
	done
	gunzip -r 1 2 8
	diff -rq 1 2
	diff -rq 1 8
}

@test "the reference programs have the other gzip engine" {
	[ -n "${LT_REFERENCE:-}" ] || skip "LT_REFERENCE is not set"
	same "$({ lt-scan --version && "$LT_REFERENCE/lt-scan" --version; } | sed 's/.*gzip by //' | sort | xargs)" "ISA-L zlib"
}

one_source() {
	lt-sample "${T[@]}" -n 400 --answers ../truth.csv ../predictions.csv.gz -o sample.csv
	lt-certify "${T[@]}" --error 0.1 --threshold 0.5 --labels sample.csv ../predictions.csv.gz -o result.jsonl
	lt-export "${T[@]}" --result result.jsonl --labels sample.csv ../predictions.csv.gz -o export.csv.gz
	lt-calibrate "${T[@]}" --apply --labels sample.csv ../predictions.csv.gz -o calibrated.jsonl.gz
	lt-split "${T[@]}" ../truth.csv -o split.csv.gz
	lt-scan "${T[@]}" --column label=machine_label export.csv.gz -o export.index
}

@test "one source, in CSV of several gzip members" {
	corpus 40000
	edit predictions.csv 'NR % 20 == 0 { $4 = "\"a,\n\"\"b\"\"\"" }'
	split -b 300000 --filter 'gzip -1' predictions.csv >predictions.csv.gz
	alike one_source
	RESULT=8/result.jsonl holds '.status == "met"' '.predictions.items == 40000'
}

cascade() {
	lt-sample "${T[@]}" -n 600 --by topic --min-per-group 30 --answers ../truth.csv ../part-?.jsonl.gz |
		lt-split -o sample.csv
	for part in 0 1; do
		lt-scan "${T[@]}" --by topic --labels sample.csv "../part-$part.jsonl.gz" -o "$part.index.gz"
	done
	lt-certify "${T[@]}" --error 0.1 --per-class --cascade small,large --labels sample.csv {0,1}.index.gz -o result.jsonl
	lt-ppi "${T[@]}" --by topic --source small --labels sample.csv {0,1}.index.gz -o shares.jsonl
	lt-scan "${T[@]}" --manifest --labels sample.csv {0,1}.index.gz -o manifest
	lt-export "${T[@]}" --manifest manifest --result result.jsonl --labels sample.csv ../part-1.jsonl.gz -o export.jsonl.gz
}

@test "a cascade, in shards of JSONL whose keys keep coming" {
	corpus 12000
	two_sources
	awk -F, 'NR > 1 { printf "{\"id\":\"%s\",\"label\":\"%s\",\"confidence\":%s,\"topic\":\"%s\",\"source\":\"%s\",\"key%d\":7}\n",
		$1, $2, $3, $4, $5, NR % 50 ? 0 : NR / 5000 >("part-" int(NR / 999) % 2 ".jsonl") }' predictions.csv
	gzip -1 part-?.jsonl
	alike cascade
	RESULT=8/result.jsonl holds '.status == "met"' '.predictions.items == 12000'
}

@test "when every thread meets a fault, the first is reported" {
	corpus 40000
	edit predictions.csv 'NR % 3000 == 0 { $3 = "high" }'
	refused "predictions.csv:3000: column 'confidence'" lt-scan --threads 8 predictions.csv
}

polygons() {
	lt-certify "${T[@]}" --error 0.1 --threshold 0 --labels ../sample.csv ../predictions.csv -o result.jsonl
}

@test "polygons, which load GEOS" {
	seq 6000 | awk 'BEGIN { print "id,label" } { printf "%d,\"[{\"\"label\"\":\"\"a\"\",\"\"polygon\"\":[[0,0],[%d,0],[9,9],[0,9]]}]\"\n", $1, $1 % 7 + 5 }' \
		>predictions.csv
	cp predictions.csv truth.csv
	draw 100
	alike polygons
	RESULT=8/result.jsonl holds '.status == "met"' '.scheme.family == "regions"'
}

imports() {
	lt-import "${T[@]}" --from label-studio ../tasks.json -o studio.csv 2>studio-notes
	lt-import "${T[@]}" --from wide ../wide.csv -o wide.csv.gz 2>wide-notes
}

@test "imports of JSON and of tables" {
	seq 6000 | awk '{ printf "%s{\"data\":{\"id\":%d},\"annotations\":[{\"was_cancelled\":%s,\"result\":[{\"from_name\":\"q%d\",\"type\":\"choices\",\"value\":{\"choices\":[\"c\"]}}]}]}\n",
		(NR > 1 ? "," : "["), $1, $1 % 7 ? "false" : "true", $1 / 2000 } END { print "]" }' >tasks.json
	seq 40000 | awk 'BEGIN { print "id,ann,bo" } { print "item-" $1 ",class-" $1 % 3 ",class-" $1 % 5 }' >wide.csv
	alike imports
	same "$(wc -l <8/wide.csv)" 80001
}

study() {
	cp -r ../s .
	lt-plan "${T[@]}" --config s/study.yaml >advice
	ln -s ../truth.csv . && answer_rounds
	lt-certify "${T[@]}" --config s/study.yaml -o result.jsonl
	lt-ppi "${T[@]}" --config s/study.yaml -o shares.jsonl
	lt-plan "${T[@]}" --config s/study.yaml >>advice
	lt-export "${T[@]}" --config s/study.yaml -o export.csv.gz
	rm -r truth.csv s/state
}

@test "a study that is large enough for its items to be counted on threads, with two contracts" {
	begin
	corpus 100001
	mv predictions.csv s
	sed -i '/id: accuracy/a\  - {id: looser, kind: selective_risk, error: 0.2}' s/study.yaml
	alike study
	RESULT=8/result.jsonl holds '.status == "met"'
	same "$(wc -l <8/export.csv)" 100002
	[ -s 8/s/requests/round-002.csv ]
}
