# Tables as other programs and people save them.
# shellcheck disable=SC2016,SC2154 # awk programs; bats sets $output and $stderr
load every-program

@test "a UTF-8 mark and any line end give the result of the clean file" {
	study
	both_through sed '1s/^/\xEF\xBB\xBF/'
	both_through sed 's/$/\r/'
	both_through tr '\n' '\r'
	both_through head -c -1
	both_through sed 's/[^,]*/"&"/g; s/$/\r\r/'
}

@test "so do semicolons, tabs and a decimal comma" {
	study
	both_through tr , ';'
	both_through tr , '\t'
	both_through tr ,. ';,'
}

@test "so do titles, blank rows, padding and headers in another case" {
	study
	both_through sed '1i Exported on Monday\n\nlabels, second batch'
	both_through sed '5s/$/\n\n,,,/; $s/$/\n \n/'
	both_through sed 's/$/,,/'
	sed '1s/id,label,confidence/ID, Label ,CONFIDENCE/' predictions.csv >p.csv
	sed '1s/id,label,draw,pi/Id,LABEL,Draw,PI/' sample.csv >l.csv
	like_clean p.csv l.csv
}

@test "so do files that were joined with cat, header and all" {
	study
	both_through awk 'NR == 1 { header = $0 } NR == 100 { print "\357\273\277" header } 1'
}

@test "an id that starts with a UTF-8 mark is written in quotes, and so keeps it" {
	printf '{"id":"\\ufeffa","label":"x"}\n' >p.jsonl
	lt-sample -n 1 p.jsonl -o sample.csv
	same "$(tail -1 sample.csv)" $'"\xEF\xBB\xBFa",,1,1'
	lt-sample -n 1 sample.csv -o again.jsonl
	same "$(jq -a .id again.jsonl)" '"\ufeffa"'
}

@test "JSONL gives the result of CSV, whatever the order of its keys" {
	study
	jq -Rc 'split(",") | select(.[0] != "id") | {id: .[0], label: .[1], confidence: (.[2] | tonumber), topic: .[3]}' \
		predictions.csv >p.jsonl
	{ head -1000 p.jsonl && tail -n +1001 p.jsonl | jq -cS .; } >mixed.jsonl
	lt-sample -n 200 --answers truth.csv predictions.csv -o sample.jsonl
	same "$(invoke lt-certify mixed.jsonl sample.jsonl)" "$(<result.jsonl)"
}

@test "a decimal comma is written as a point, so the output means what the input did" {
	printf 'id;label;pi\na;1,234;0,5\n' >labels.csv
	same "$(lt-split --dev-fraction 0.5 labels.csv | cut -d, -f1-3)" $'id,label,pi\na,1.234,0.5'
	printf 'id;label;confidence\na;1,250;0,5\nb;2,125;0,9\n' >predictions.csv
	lt-certify --threshold 0.7 --family continuous --min-value 0 --max-value 5 --labels labels.csv predictions.csv >result.jsonl
	lt-export --result result.jsonl --labels labels.csv predictions.csv >export.csv
	same "$(column_of export.csv label | xargs) $(column_of export.csv machine_label | xargs)" "1.234 2.125 1.250 2.125"
}

@test "a draw with a thousands separator is refused" {
	study
	sed '3s/,2,/,"2,000",/' sample.csv >l.csv
	fails_whole "l.csv:3: column 'draw': expected a whole number from 1 up, got '2,000'" lt-certify predictions.csv l.csv
}

@test "quoted commas, quotes and line ends come out whole, on any number of threads" {
	study 30000
	edit predictions.csv '{ $4 = "\"a, \"\"" NR "\"\"\r\nb\n\"" }'
	invoke lt-export predictions.csv sample.csv --threads 1 -o one.csv
	invoke lt-export predictions.csv sample.csv --threads 8 -o eight.jsonl
	invoke lt-export predictions.csv sample.csv --threads 8 | cmp - one.csv
	jq -es 'length == 30000 and all(.topic == "a, \"\(.id[1:] | tonumber + 1)\"\r\nb\n")' eight.jsonl
}

@test "JSONL output is strict, whatever looks like an array in a cell" {
	printf 'id,label\na,[NaN]\nb,"[""x\ty""]"\nc,"[1,2]"\n' >labels.csv
	lt-split labels.csv -o split.jsonl
	same "$(jq -c .label split.jsonl | paste -s)" $'"[NaN]"\t"[\\"x\\ty\\"]"\t[1,2]'
}

@test "a fault is reported at its line, counting those inside quoted cells" {
	study 30000
	edit predictions.csv '{ $4 = "\"a\nb\"" } NR >= 25000 { $3 = "high" }'
	bad_predictions "predictions.csv:49998: column 'confidence': expected a number from 0 to 1, got 'high'" \
		predictions.csv --threads 8
}

@test "rows that do not fit the header are refused" {
	study
	sed '7s/$/, and more/' predictions.csv >long.csv
	bad_predictions "long.csv:7: the row has 5 cells and the header has 4" long.csv
	sed '$s/,.*//' sample.csv >short.csv
	bad_labels "short.csv:201: the row has 1 cell and the header has 5" short.csv
	sed '7s/usual/"a "b" c"/' predictions.csv >quote.csv
	bad_predictions "quote.csv:7: text follows a closing quote; a quote inside" quote.csv
}

@test "a quote left open is reported where it opens" {
	study
	sed '7s/usual/"usual/' predictions.csv >open.csv
	bad_predictions "open.csv:7: a quoted cell is never closed" open.csv
	sed -i '900s/usual/"usual"/' open.csv
	bad_predictions "open.csv:7: text follows a closing quote on a later line" open.csv
}

@test "what is not a table is refused" {
	study
	: >empty.csv
	bad_predictions "empty.csv: the file is empty" empty.csv
	bad_labels "empty.csv: the file is empty" empty.csv
	head -1 predictions.csv >header.csv
	bad_predictions "header.csv: the table has no rows" header.csv
	bad_predictions "absent.csv: No such file or directory" absent.csv
	bad_labels "out: Is a directory" out
	sed '1s/id/uid/' predictions.csv >uid.csv
	bad_predictions "uid.csv:1: no column 'id' among 'uid', 'label', 'confidence' and 'topic'; name it with --column id=NAME" uid.csv
	sed '1s/topic/label/' predictions.csv >twice.csv
	bad_predictions "twice.csv:1: two columns are named 'label'" twice.csv
}

@test "what is not JSONL is refused" {
	study
	row='{"id":"i1","label":"dog"}'
	printf '[%s]\n' "$row" >array.json
	bad_predictions "array.json:1: this is one JSON array, not an object a line; convert it with: jq -c '.[]'" array.json
	printf '%s\n{"id":"i2","lab' "$row" >cut.jsonl
	bad_labels "cut.jsonl:2: this is not valid JSON" cut.jsonl
	printf '```json\n%s\n```\n' "$row" >fenced.jsonl
	bad_predictions "fenced.jsonl:1: this is not valid JSON" fenced.jsonl
}

@test "bytes that are not UTF-8 are refused with their line, naming --encoding" {
	study
	sed '1500s/$/\xE9/' predictions.csv >p.csv
	bad_predictions "p.csv:1500: this is not UTF-8 text; name its encoding, as in --encoding" p.csv
	iconv -t utf-16 sample.csv >l.csv
	bad_labels "l.csv:1: this is not UTF-8 text; name its encoding, as in --encoding" l.csv
	iconv -t utf-16le sample.csv >l.csv
	bad_labels "l.csv:1: the text holds a NUL byte; if it is UTF-16, add --encoding utf-16le" l.csv
	bad_predictions "unknown --encoding 'klingon'" predictions.csv --encoding klingon
}

@test "--encoding converts, also characters that straddle a block" {
	corpus 30000
	sed -i 's/cat/caf\xC3\xA9/; s/dog/\xE7\x8A\xAC/; s/fox/\xF0\x9F\xA6\x8A/' predictions.csv truth.csv
	draw 200
	certify --error 0.1
	for encoding in utf-16 gb18030; do
		iconv -f utf-8 -t "$encoding" predictions.csv | gzip -1 >p.csv.gz
		iconv -f utf-8 -t "$encoding" sample.csv >l.csv
		like_clean p.csv.gz l.csv --encoding "$encoding"
	done
	same "$(invoke lt-certify predictions.csv l.csv --labels-encoding gb18030)" "$(<result.jsonl)"
}

@test "the last character is converted, or refused if it is cut" {
	printf 'id,label\n1,yes' >labels.csv
	contains "$(lt-split --encoding cp1258 labels.csv)" "1,yes,"
	iconv -t utf-16 labels.csv | head -c -1 >cut.csv
	refused "cut.csv:2: this is not utf-16 text; check --encoding" lt-split --encoding utf-16 cut.csv
}

@test "a workbook or a Parquet file is named, with a conversion" {
	study
	printf 'PK\3\4\24\0\0\0' >book.xlsx
	bad_labels "book.xlsx: this is an Excel .xlsx workbook" book.xlsx
	contains "$stderr" "convert it with: soffice"
	printf 'PAR1\25\4\25' >table.parquet
	bad_predictions "table.parquet: this is a Parquet file" table.parquet
	contains "$stderr" "convert it with: duckdb"
}

@test "JSON nested over 64 deep is refused" {
	study
	for depth in 64 1000000; do
		{
			printf '{"id":"i1","label":"dog"}\n{"id":"i2","label":"fox","field":'
			head -c "$depth" /dev/zero | tr '\0' '['
			head -c "$depth" /dev/zero | tr '\0' ']'
			echo '}'
		} >deep.jsonl
		bad_predictions "deep.jsonl:2: JSON is nested deeper than the limit of 64" deep.jsonl
	done
}

mebibytes() {
	head -c "$1M" /dev/zero | tr '\0' x
}

@test "a record over 64 MiB is refused though it ends, and one under that is read" {
	study
	{ head -2 predictions.csv && printf 'long,cat,1,' && mebibytes 65 && printf '\nlast,cat,1,x\n'; } >long.csv
	bad_predictions "long.csv:3: a record is longer than the limit of 64 MiB" long.csv
	{ printf '{"id":"a","label":"' && mebibytes 65 && printf '"}\n'; } >long.jsonl
	fails_whole "long.jsonl:1: a record is longer than the limit of 64 MiB" lt-split - long.jsonl
	refused "long.jsonl:1: a record is longer than the limit of 64 MiB" lt-export --result long.jsonl predictions.csv
	truncate -s 63M long.csv
	same "$(lt-sample -n 2 long.csv --show topic | cut -d, -f1 | sort | xargs)" "i1 id long"
}

@test "a quote left open in an endless stream is refused at the limit" {
	refused "standard input:3: a record is longer than the limit of 64 MiB; is a quote left open?" \
		timeout 60 lt-scan -o index < <(printf 'id,label\n1,a\n2,"b\n' && yes 3,c)
}

@test "damaged gzip spends no look, in a study or with --looks" {
	study
	gzip <sample.csv >whole.gz
	head -c -9 whole.gz >cut.gz
	cp whole.gz unsound.gz
	overwrite unsound.gz $(($(wc -c <whole.gz) - 8)) '\0\0\0\0'
	invoke lt-certify predictions.csv whole.gz --looks looks.log --contract first
	lt-study init pets --predictions predictions.csv --error 0.1
	lt-study run pets
	cat looks.log pets/looks.log >before
	for damaged in cut.gz unsound.gz; do
		refused "$damaged: the gzip data is" invoke lt-certify predictions.csv "$damaged" --looks looks.log
		cp "$damaged" pets/labels/answers.csv.gz
		refused "answers.csv.gz: the gzip data is" lt-study certify pets
		cat looks.log pets/looks.log | cmp - before
	done
}

@test "ids and answers that look like formulas come back from a sheet unchanged" {
	printf '%s\n' id,label =a,+ -7,- @b,-1.5 >predictions.csv
	lt-sample -n 3 --sheet --answers predictions.csv predictions.csv -o sample.csv
	contains "$(<sample.csv)" "'=a,'+,"
	certify --threshold 0
	deliver
	same "$(cut -d, -f1,3,4 export.csv | sed 1d | xargs)" "=a,+,human -7,-,human @b,-1.5,human"
}
