#!/usr/bin/env bats
# What a sample shows people, and how a sheet survives a spreadsheet.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $stderr
load helpers

# with_fields NAMES VALUES: adds fields to the predictions. VALUES is an awk expression.
with_fields() {
	sed -i "1s/\$/,$1/" predictions.csv
	edit predictions.csv "{ \$0 = \$0 OFS $2 }"
}

header() {
	lt-sample -n 100 "$@" predictions.csv 2>stderr | sed -n 1p
}

@test "a sample has no label, confidence, probability or source of the machine's" {
	corpus
	with_fields source,p_cat,calibrated '"gpt,0.3,0.7"'
	same "$(header)" id,label,draw,pi,topic
	for column in label confidence source p_cat calibrated; do
		refused "a sample must be blind" lt-sample -n 5 --show "$column" predictions.csv
	done
	same "$(header --by label)" id,label,draw,pi,topic
}

@test "fields that repeat the label or the confidence are left out" {
	corpus
	with_fields guess,rounded,percent,logprob,length 'toupper($2) OFS sprintf("%.2f,%.1f%%,%f", $3, 100 * $3, log($3)) OFS NR'
	same "$(header)" id,label,draw,pi,topic,length
	contains "$(cat stderr)" "left out 'guess', 'rounded', 'percent' and 'logprob'"
}

@test "so is the raw reply of a machine that often gave no label" {
	corpus
	with_fields reply '$2'
	edit predictions.csv 'NR % 3 == 0 { $2 = ""; $5 = "I cannot say" }'
	same "$(header)" id,label,draw,pi,topic
}

@test "so is a field that repeats the label of just one schema" {
	corpus
	with_fields schema,animal '"species," $2'
	sed 1d predictions.csv | awk -F, -v OFS=, '{ $2 = "small"; $5 = "size"; print }' >more.csv
	cat more.csv >>predictions.csv
	same "$(header)" id,schema,label,draw,pi,topic
}

@test "so is a field that differs between sources; one that a single source has is kept" {
	printf 'id,source,label,why,text\nx,a,cat,it purrs,\nx,b,dog,it barks,A pet\n' >predictions.csv
	same "$(lt-sample -n 1 predictions.csv 2>stderr)" $'id,label,draw,pi,text\nx,,1,1,A pet'
}

@test "a sample of an export does not show its machine_label" {
	corpus
	draw 300
	certify --threshold 0.8
	deliver
	mv export.csv predictions.csv
	same "$(header --seed 1)" id,schema,label,draw,pi,item_label_origin,status,basis,item_saw_machine,topic
}

@test "predictions whose label has another name are refused or, with no confidence, get a warning" {
	corpus
	sed -i 1s/label/prediction/ predictions.csv
	refused "there is a confidence but no label" lt-sample -n 5 predictions.csv
	same "$(header --column label=prediction)$(cat stderr)" id,label,draw,pi,topic
	cut -d, -f1,2,4 predictions.csv >bare.csv
	mv bare.csv predictions.csv
	header >header.txt
	contains "$(cat stderr)" "people will see 'prediction'"
}

@test "a model's raw response is hidden, and words under a p_ name are not" {
	seq 50 | awk '{ printf "{\"id\":%d,\"label\":\"a\",\"raw\":{\"answer\":\"a\"},\"p_code\":\"x%d\",\"p_a\":0.9}\n", $1, $1 }' >rows.jsonl
	same "$(lt-sample -n 9 rows.jsonl | jq -c keys_unsorted | sort -u)" '["id","label","draw","pi","p_code"]'
}

@test "the pending rows of an export do not show the machine's label" {
	corpus
	draw 300
	certify --threshold 0.8
	deliver
	grep -v ',machine,\|,human,' export.csv >predictions.csv
	lacks "$(header)" machine_label
}

@test "--show picks the fields, and warns of one that tells" {
	corpus
	with_fields text,guess '"words," $2'
	same "$(header --show text,topic)$(cat stderr)" id,label,draw,pi,text,topic
	same "$(header --show '')" id,label,draw,pi
	same "$(header --show guess)" id,label,draw,pi,guess
	contains "$(cat stderr)" "'guess' seems to give the machine's answer away"
	refused "the fields are 'topic', 'text' and 'guess'" lt-sample -n 5 --show txt predictions.csv
}

@test "fields named like a labels table's columns become item_NAME" {
	printf 'id,split,Draw,pi,annotator,item_pi\nx,train,2-2,3.14,crowd,tart\n' >items.csv
	same "$(lt-sample -n 1 items.csv)" \
		$'id,label,draw,pi,item_split,item_Draw,item_pi,item_annotator,item_item_pi\nx,,1,1,train,2-2,3.14,crowd,tart'
}

@test "--sheet has a UTF-8 mark and a request key, and disarms formulas but not numbers" {
	printf 'id,a,b,c,d,e\n007,=1+1,+cmd,-x,@sum,-1.5\n' >items.csv
	lt-sample -n 1 --sheet items.csv >sheet.csv
	same "$(sed -n 1p sheet.csv)" $'\xef\xbb\xbfid,label,draw,pi,request,a,b,c,d,e'
	grep -qxE "007,,1,1,r[0-9a-f]{20},'=1\+1,'\+cmd,'-x,'@sum,-1\.5" sheet.csv
	run -0 --separate-stderr lt-sample -n 1 items.csv
	contains "$output" ",=1+1,"
	contains "$stderr" "items.csv:2: a spreadsheet would take a field here for a formula"
}

@test "answers join on the request key, whatever a spreadsheet did to the ids" {
	corpus
	sed -i '2,$s/^i/12345678901234567/; 2,$s/,fox/,-fox/' predictions.csv truth.csv
	draw 300
	certify --error 0.1
	deliver
	draw 300 --sheet
	edit sample.csv '{ $1 = "1.23E+17" }'
	contains "$(tally sample.csv label)" "'-fox="
	lt-certify --error 0.1 --labels sample.csv predictions.csv | cmp - result.jsonl
	lt-export --result result.jsonl --labels sample.csv predictions.csv | cmp - export.csv
}
