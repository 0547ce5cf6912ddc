# Ids, and stored indexes.
# shellcheck disable=SC2016,SC2154 # awk programs; bats sets $output and $stderr
load every-program

# shards: the rows of predictions.csv, dealt to shard-0.csv, shard-1.csv and shard-2.csv, each with its index.
shards() {
	awk '{ for (i = 0; i < 3; i++) if (NR == 1 || NR % 7 % 3 == i) print >("shard-" i ".csv") }' predictions.csv
	for i in 0 1 2; do
		lt-scan "$@" "shard-$i.csv" -o "shard-$i.index"
	done
}

@test "an id twice is refused with the id and both lines" {
	study 30000
	echo ' i41 ,cat,0.5,usual' >>predictions.csv
	bad_predictions "predictions.csv:30002: duplicate id 'i41', first seen at predictions.csv:42" predictions.csv
}

@test "an id twice in a pipe is refused, with a way to find it" {
	study
	refused "standard input: 1 duplicate id; to see an id and its two lines, run this again on the predictions as files" \
		invoke lt-certify - sample.csv < <(sed 42p predictions.csv)
}

@test "an id may come once for each source and schema" {
	printf '%s\n' id,label,source,schema 1,a,x,s 1,a,y,s 1,a,x,t 2,a,y,s >predictions.csv
	lt-scan predictions.csv -o index
	echo 1,b,y,s >>predictions.csv
	refused "predictions.csv:6: duplicate id '1' for source 'y', first seen at predictions.csv:3" lt-scan predictions.csv
}

@test "ids are text, and JSON's 7 is the text 7" {
	printf '%s\n' id,label 7,a 7.0,a 07,a 12345678901234567890,a 12345678901234567891,a >predictions.csv
	same "$(lt-sample -n 5 predictions.csv | cut -d, -f1 | sort)" "$(cut -d, -f1 predictions.csv | sort)"
	echo '{"id":7,"label":"a"}' >more.jsonl
	refused "more.jsonl:1: duplicate id '7', first seen at predictions.csv:2" lt-scan predictions.csv more.jsonl
}

@test "a row with no id is refused" {
	study
	sed '9s/^[^,]*//' predictions.csv >p.csv
	bad_predictions "p.csv:9: column 'id': expected an id, got ''" p.csv
	sed '9s/^[^,]*/ /' sample.csv >l.csv
	bad_labels "l.csv:9: column 'id': expected an id, got ''" l.csv
}

@test "labelled ids that the predictions lack are counted, and explained" {
	study
	sed -i 's/^i\([0-9]\)/\1/' predictions.csv sample.csv
	certify --error 0.1
	sed '2s/^[0-9]*/7.0/; 3s/^[0-9]*/x/' sample.csv >float.csv
	sed '4s/^[0-9]*/1.23E+17/' sample.csv >rounded.csv
	for program in lt-calibrate lt-certify lt-export; do
		fails_whole "float.csv:2: 2 labelled ids are not in the predictions, such as '7.0' and 'x'" "$program" predictions.csv float.csv
		contains "$stderr" "'7.0' looks like their '7'"
		fails_whole "rounded.csv:4: 1 labelled id is not in the predictions" "$program" predictions.csv rounded.csv
		contains "$stderr" "a spreadsheet rounded"
	done
}

# from_index OPTION...: lt-certify says the same of the file `index` as of the predictions.
from_index() {
	certify --error 0.1 "$@"
	same "$(invoke lt-certify index sample.csv "$@")" "$(<result.jsonl)"
}

@test "an index gives the result of the predictions, for labels that came after it" {
	corpus
	edit predictions.csv 'NR % 40 == 0 { $2 = "" } NR % 41 == 0 { $2 = "{}" } NR % 43 == 0 { $2 = "owl" } NR % 47 == 0 { $3 = "" }'
	lt-scan predictions.csv -o index
	draw 400
	from_index
	holds '.status == "met"'
	from_index --per-class
	from_index --scheme-labels Cat,Dog,Fox
	same "$(invoke lt-calibrate index sample.csv)" "$(invoke lt-calibrate predictions.csv sample.csv)"
	same "$(gzip <index | invoke lt-certify - sample.csv)" "$(invoke lt-certify predictions.csv sample.csv)"
}

@test "an index of too many distinct labels gives that result if it kept the labelled rows" {
	seq 110000 | awk 'BEGIN { print "id,label,confidence" } { printf "%d,%.6f,%.2f\n", $1, $1 / 1e5, $1 % 100 / 100 }' >predictions.csv
	cut -d, -f1,2 predictions.csv >truth.csv
	draw 200
	scale=(--family continuous --min-value 0 --max-value 1.1)
	lt-scan --labels sample.csv predictions.csv -o index
	from_index "${scale[@]}"
	holds '.status == "met"'
	lt-scan predictions.csv -o index
	refused "--labels" invoke lt-certify index sample.csv "${scale[@]}"
}

@test "an index has the same bytes for any threads, row order and format" {
	study 60000
	lt-scan --by topic --labels sample.csv --threads 1 predictions.csv -o index
	reversed predictions.csv | tr , '\t' | gzip -1 | lt-scan --by topic --labels sample.csv --threads 8 | cmp - index
}

@test "shards merge into the index of the whole, in any order and beside rows" {
	study
	shards --by topic --labels sample.csv
	lt-scan --by topic --labels sample.csv predictions.csv -o index
	lt-scan --by topic shard-{2,0,1}.index | cmp - index
	lt-scan --by topic --labels sample.csv shard-0.index shard-1.csv shard-2.index | cmp - index
	same "$(lt-certify --error 0.1 --labels sample.csv shard-?.index)" "$(<result.jsonl)"
	refused "index: the index has no groups by 'label'" lt-scan --by label index
}

@test "an id in two shards is refused" {
	study
	shards
	sed -n 2p shard-0.csv >>shard-2.csv
	lt-scan shard-2.csv -o shard-2.index
	refused "shard-2.index: an id is also in shard-0.index (1 duplicate id in all); to see it" lt-scan shard-?.index
	refused "shard-0.index: 1 duplicate id; to see an id and its two lines, run this again on the predictions" \
		lt-scan shard-2.csv shard-{0,1}.index
	refused "first seen at shard-0.csv:2" lt-scan shard-?.csv
}

@test "a damaged index is refused" {
	study
	lt-scan predictions.csv -o index
	head -c -1 index >cut.index
	cat index index >joined.index
	cp index changed.index
	overwrite changed.index 30000 damage
	for file in {cut,joined,changed}.index; do
		for program in lt-scan lt-calibrate lt-certify; do
			fails_whole "$file: the index is damaged or cut short; make it again with lt-scan" "$program" "$file" sample.csv
		done
	done
}

@test "an index of a later format is refused" {
	study
	lt-scan predictions.csv -o index
	overwrite index 8 '\02'
	fails_whole "index: the index is of format 2 and this labeltest reads format 1" lt-certify index sample.csv
}

@test "programs that write rows ask for the predictions, not an index" {
	study
	lt-scan predictions.csv -o index
	cause="index: this is an index, which does not hold the rows; give the predictions"
	fails_whole "$cause" lt-sample index sample.csv
	fails_whole "$cause" lt-export index sample.csv
	fails_whole "$cause" lt-calibrate index sample.csv --apply
}
