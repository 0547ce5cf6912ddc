#!/usr/bin/env bats
# lt-export.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $stderr
load helpers

certified() {
	corpus
	draw 400
	certify --error 0.05 "$@"
}

# An export to a file is written in one pass where it can be, and one to a pipe in two. They must be the same.
# both_ways ENDING PREDICTIONS...
both_ways() {
	lt-export --result result.jsonl --labels sample.csv "${@:2}" -o "export.$1"
	lt-export --result result.jsonl --labels sample.csv "${@:2}" | cmp - "export.$1"
}

@test "each status has its columns, and a pending row has no label" {
	printf '%s\n' id,source,label,confidence,p_cat,text 'a,gpt,cat,0.9,0.9,"x, y"' b,gpt,cat,0.2,0.2, c,gpt,cat,0.9,0.9,z \
		d,gpt,,,, >predictions.csv
	printf '%s\n' id,label c,dog >sample.csv
	certify --threshold 0.5 --schema pet
	both_ways csv predictions.csv
	diff - export.csv <<-'END'
		id,schema,label,label_origin,status,basis,machine_label,source,confidence,saw_machine,text
		a,pet,cat,machine,accepted_uncertified,,cat,gpt,0.9,,"x, y"
		b,pet,,,pending,,cat,gpt,0.2,,
		c,pet,dog,human,human,,cat,gpt,0.9,false,z
		d,pet,,,pending,,,gpt,,,
	END
}

@test "files, pipes and every format carry the rule" {
	certified
	both_ways csv predictions.csv
	export_follows_rule
	same "$(tally export.csv basis)" tested=2000
	gzip <predictions.csv | lt-export --result result.jsonl --labels sample.csv --check -o export.tsv.gz
	gzip -dc export.tsv.gz | tr '\t' , | cmp - export.csv
	lt-export --result - --labels sample.csv predictions.csv -o export.jsonl <result.jsonl
	same "$(jq -r '[.id, .label, .status] | join(",")' export.jsonl)" "$(sed 1d export.csv | cut -d, -f1,3,5)"
	RESULT=export.jsonl holds '.confidence == 0.4003 and .machine_label == "dog"'
}

@test "a JSONL key that first appears late is exported" {
	flat 30000
	draw 100
	certify --error 0.05
	sed 1d predictions.csv | awk -F, '{ printf "{\"id\":\"%s\",\"label\":\"yes\",\"confidence\":1%s}\n", $1, NR == 29999 ? ",\"late\":[1]" : "" }' >predictions.jsonl
	both_ways jsonl predictions.jsonl
	same "$(grep late export.jsonl | jq -c '[.id, .late]')" '["i29999",[1]]'
	lt-export --result result.jsonl --labels sample.csv predictions.jsonl -o export.csv
	same "$(tally export.csv late)" "=29999 [1]=1"
}

@test "a column of a later file is exported" {
	certified
	sed 1000q predictions.csv >first.csv
	sed '1s/$/,note/; 2,1000d; 1001,$s/$/,hm/' predictions.csv >second.csv
	both_ways csv first.csv second.csv
	same "$(tally export.csv note)" "=999 hm=1001"
}

@test "people's labels are exported in the machine's spelling" {
	certified
	deliver
	mv export.csv plain.csv
	edit sample.csv '{ $2 = toupper($2) }'
	both_ways csv predictions.csv
	cmp export.csv plain.csv
}

@test "a class that the machine writes in two ways is exported in one" {
	flat 2000 1
	edit predictions.csv 'NR < 1000 { $2 = "1.0" }'
	draw 100
	certify --error 0.05 --per-class
	both_ways csv predictions.csv
	same "$(column_of export.csv label | sort -u | wc -l) $(tally export.csv status)" "1 accepted=1900 human=100"
}

@test "a source that the result does not name changes nothing" {
	certified --source gpt
	deliver
	mv export.csv plain.csv
	sed -i '1s/$/,source/; 2,$s/$/,gpt/' predictions.csv
	sed '1d; s/,[a-z]*,/,owl,/; s/gpt$/other/' predictions.csv >other.csv
	cat other.csv >>predictions.csv
	both_ways csv predictions.csv
	cmp export.csv plain.csv
}

@test "other predictions are pending_recert, with the reason, and fail --check" {
	certified
	deliver
	expected=$(tally export.csv status | sed -E 's/accepted=([0-9]+) (.*)/\2 pending_recert=\1/')
	cp predictions.csv tested.csv
	for change in 'NR == 2 { $2 = "fox" }' 'NR == 2 { $3 = 0.4 }'; do
		cp tested.csv predictions.csv
		edit predictions.csv "$change"
		both_ways csv predictions.csv 2>stderr
		contains "$(cat stderr)" "not the predictions that contract 'selective_risk' tested"
		same "$(tally export.csv status)" "$expected"
		same "$(awk -F, '$5 != "human" { print $3 $4 }' export.csv | sed 1d | sort -u)" ""
	done
	run -1 deliver --check
}

@test "an added item or a renamed source is a change, and an edited field is not" {
	certified --source gpt
	edit predictions.csv '{ $4 = "edited" }'
	deliver --check
	sed '1s/$/,source/; 2,$s/$/,renamed/' predictions.csv >renamed.csv
	both_ways csv renamed.csv
	same "$(tally export.csv status)" "human=400 pending_recert=1600"
	echo new,cat,1,usual >>predictions.csv
	both_ways csv predictions.csv
	lacks "$(tally export.csv status)" accepted
}

@test "a contract that is not met accepts nothing, and blocks the others of its schema" {
	certified
	lt-certify --error 0.001 --contract strict --labels sample.csv predictions.csv >strict.jsonl
	run -1 --separate-stderr deliver --result strict.jsonl --check
	contains "$stderr" "contract 'strict' is not met"
	same "$(tally export.csv status)" "human=400 pending=1600"
}

@test "two met contracts with different rules are refused" {
	certified
	lt-certify --error 0.2 --contract loose --labels sample.csv predictions.csv >>result.jsonl
	refused "what both accept was not tested" deliver
}

@test "labels that arrive after the test get the bound e M / (M - m), rounded up" {
	flat
	draw 200
	certify --error 0.05
	awk -F, 'NR == FNR { drawn[$1]; next } FNR == 1 || (!($1 in drawn) && ++count <= 100)' sample.csv truth.csv >later.csv
	run -0 --separate-stderr deliver --labels later.csv
	contains "$stderr" "the bound on the 1,700 that remain is 5.3%" # 0.05 * 1800 / 1700 = 0.05294
	same "$(tally export.csv status)" "accepted=1700 human=300"
}

@test "an export without the sample warns" {
	certified
	run -0 --separate-stderr lt-export --result result.jsonl predictions.csv -o export.csv
	contains "$stderr" "give the same --labels as to lt-certify"
}

@test "a labelled id that the predictions lack is refused, and the old export stays" {
	certified
	echo old >export.csv
	printf 'id,label\nghost,cat\n' >more.csv
	refused "more.csv:2: 1 labelled id is not in the predictions" deliver --labels more.csv
	same "$(cat export.csv)" old
}

@test "fields named like the export's columns become item_NAME" {
	printf '%s\n' id,guess,confidence,label,Status,basis,item_basis a,cat,1,gold,open,law,other >predictions.csv
	lt-certify --threshold 0.5 --column label=guess predictions.csv >result.jsonl
	same "$(lt-export --result result.jsonl --column label=guess predictions.csv | cut -d, -f3,11-)" \
		$'label,item_label,item_Status,item_basis,item_item_basis\ncat,gold,open,law,other'
}

@test "each schema follows its own result, and one with none is left out aloud" {
	printf '%s\n' id,schema,label,confidence a,pet,cat,0.6 a,size,big,0.6 b,pet,cat,0.6 b,size,big,0.9 a,mood,calm,1 >predictions.csv
	printf '%s\n' id,schema,label b,pet,dog >sample.csv
	certify --schema pet --threshold 0.5
	lt-certify --schema size --threshold 0.8 predictions.csv >>result.jsonl
	both_ways csv predictions.csv 2>stderr
	contains "$(cat stderr)" "left out the rows of 'mood'"
	same "$(sed 1d export.csv | cut -d, -f1-4 | paste -sd' ')" "a,pet,cat,machine a,size,, b,pet,dog,human b,size,big,machine"
	deliver --schema pet
	same "$(tally export.csv schema)" pet=2
	printf '%s\n' id,label b,dog >sample.csv
	refused "sample.csv:2: the results are for several schemas" deliver
}

@test "a result with no rule, or with part of one, is refused" {
	certified
	jq -c 'del(.metrics.thresholds[0].threshold)' result.jsonl >edited && mv edited result.jsonl
	refused "lacks part of its rule" deliver
	lt-calibrate --labels sample.csv predictions.csv >result.jsonl
	refused "no result here says which labels to accept" deliver
}

@test "another sample than the tested one fails --check, whatever its size" {
	corpus
	draw 300
	certify --error 0.05
	deliver --check
	draw 400 --seed 9
	run -1 --separate-stderr deliver --check
	contains "$stderr" "tested are missing"
}

@test "a p_ column that names no class is a field" {
	corpus
	sed -i '1s/$/,p_cat,p_value/; 2,$s/$/,0.5,0.25/' predictions.csv
	draw 300
	certify --error 0.05
	deliver
	same "$(head -1 export.csv | cut -d, -f11-)" topic,p_value
	lt-export --result result.jsonl --labels sample.csv predictions.csv | cmp - export.csv
}

@test "one source of several is exported alike to a file and a pipe, whatever the others have" {
	printf '%s\n' id,source,label,confidence,text a,gpt,dog,0.1,x a,new,cat,0.9,x b,new,cat,0.2,y b,gpt,cat,0.9,y \
		c,gpt,cat,0.5,z c,new,dog,0.8,z >predictions.csv
	printf '%s\n' id,label c,cat >sample.csv
	certify --threshold 0.5 --source new
	both_ways csv predictions.csv
	same "$(cut -d, -f1,3,8,11 export.csv | xargs)" "id,label,source,text a,cat,new,x b,,new,y c,cat,new,z"

	sed s/^b,gpt/d,gpt/ predictions.csv >other-item.csv
	both_ways csv other-item.csv
	same "$(column_of export.csv id | xargs)" "a b d c"
	sed '/,new,/s/[xyz]$//' predictions.csv >other-text.csv
	both_ways csv other-text.csv
	same "$(column_of export.csv text | xargs)" "x y z"
	sed s/,gpt,/,,/ predictions.csv >unnamed.csv
	both_ways csv unnamed.csv
	same "$(column_of export.csv id | xargs)" "a b c"
	sed s/^b,gpt/a,gpt/ predictions.csv >twice.csv
	refused "twice.csv:5: duplicate id 'a' for source 'gpt'" \
		lt-export --result result.jsonl --labels sample.csv twice.csv -o twice-export.csv
}
