# Predictions, labels and configs as Excel, Numbers, pandas, R and Windows editors save them. Each gives the result of
# the clean file, or a message that names the cause. The filters here imitate those programs on synthetic data.
# shellcheck disable=SC2016,SC2154 # awk and jq programs; bats sets $output and $stderr
load every-program

# gappy: a study whose ids are numbers, in which the machine has no answer for a tenth of the items and people
# skipped one draw.
gappy() {
	corpus 600
	edit predictions.csv '{ $1 = substr($1, 2); $3 += 0 } NR % 10 == 0 { $2 = $3 = "" }'
	edit truth.csv '{ $1 = substr($1, 2) }'
	draw 150
	edit sample.csv 'NR == 9 { $2 = "" }'
	certify --error 0.1
}

# alike PREDICTIONS LABELS [OPTION...]: the result and the final labels are those of the clean files.
alike() {
	[ -f clean.csv ] || invoke lt-export predictions.csv sample.csv | cut -d, -f1-7 >clean.csv
	invoke lt-certify "$@" | diff result.jsonl -
	invoke lt-export "$@" -o export.csv
	cut -d, -f1-7 export.csv | diff clean.csv -
}

# saved FILTER...: p and l are the clean files, passed through the filter.
saved() {
	"$@" <predictions.csv >p
	"$@" <sample.csv >l
}

alike_through() {
	saved "$@"
	alike p l
}

excel() {
	sed 's/$/,,\r/; $s/$/\n,,,,,\r/'
}

# r_table SEPARATOR POINT CORNER: text and row names in quotes, and NA for an empty cell. CORNER is above the row names.
r_table() {
	awk -F, -v OFS="$1" -v point="$2" -v corner="$3" '{
		for (i = 1; i <= NF; i++)
			if ($i ~ /^[0-9.]+$/) sub(/\./, point, $i); else $i = $i == "" ? "NA" : "\"" $i "\""
		print (NR == 1 ? corner : "\"" NR - 1 "\"" OFS) $0 }'
}

write_csv() { r_table , . '"",'; }
write_csv2() { r_table ';' , '"";'; }
write_table() { r_table "${1:- }" . ''; }

to_csv() {
	awk '{ print (NR == 1 ? "" : NR - 2) "," $0 }'
}

@test "the filters write what R does" {
	command -v Rscript >/dev/null || skip "R is absent"
	gappy
	Rscript -e 'd <- read.csv("predictions.csv", na.strings = "")' \
		-e 'write.csv(d, "1"); write.csv2(d, "2"); write.table(d, "3"); write.table(d, "4", sep = "\t")'
	write_csv <predictions.csv | diff 1 -
	write_csv2 <predictions.csv | diff 2 -
	write_table <predictions.csv | diff 3 -
	write_table $'\t' <predictions.csv | diff 4 -
}

@test "pandas's own files give the clean result, or say how to write them" {
	/usr/bin/python3 -c 'import pandas' 2>/dev/null || skip "pandas is absent"
	gappy
	/usr/bin/python3 - <<-'END'
		import pandas
		for name, path in (("p", "predictions.csv"), ("l", "sample.csv")):
		    table = pandas.read_csv(path)
		    table.to_csv(name + ".csv")
		    table.to_csv(name + ".tsv", sep="\t", encoding="utf-8-sig", float_format="%.6e")
		    table.to_json(name + ".jsonl", orient="records", lines=True)
		    for orient in ("columns", "index", "split", "table", "records"):
		        table.to_json(name + "." + orient, orient=orient)
	END
	to_csv <sample.csv | diff l.csv -
	for ending in csv tsv jsonl; do
		alike "p.$ending" "l.$ending"
	done
	for orient in columns index split table; do
		refused "p.$orient:1: this is one JSON object for a whole table" invoke lt-certify "p.$orient" sample.csv
	done
	refused "l.records:1: this is one JSON array" invoke lt-certify predictions.csv l.records
}

@test "Excel: CSV UTF-8, sep=;, Mac line ends, and empty columns and rows; Numbers: the table's name" {
	gappy
	alike_through eval "excel | sed '1s/^/\xEF\xBB\xBF/'"
	alike_through eval "excel | tr ,. ';,' | sed '1i sep=;\r'"
	alike_through eval "excel | tr -d '\n'"
	alike_through sed '1i Table 1'
	alike_through sed '1i Sheet 1: Table 1,,,'
}

@test "Excel: Windows-1252, Mac Roman and Unicode text need --encoding, which leaves a file with a UTF-8 mark alone" {
	flat 300 café
	draw 100
	certify --error 0.1
	for encoding in cp1252 macintosh utf-16; do
		saved eval "excel | tr , '\t' | iconv -f utf-8 -t $encoding"
		refused "this is not UTF-8 text; name its encoding, as in --encoding" invoke lt-certify p sample.csv
		alike p l --encoding "$encoding"
		sed '1s/^/\xEF\xBB\xBF/' sample.csv >marked.csv
		alike p marked.csv --encoding "$encoding"
	done
}

@test "Excel: TRUE and scientific numbers are read, and percentages are named" {
	gappy
	alike_through awk -F, -v OFS=, 'NR > 1 { for (i = 3; i < NF; i++) if ($i != "") $i = sprintf("%.5E", $i) } 1'
	edit predictions.csv '$3 != "" { $3 = 100 * $3 "%" }'
	refused "predictions.csv:2: column 'confidence': expected a number from 0 to 1, got '40.1%'; if these are percentages" certify --error 0.1
	flat 300 true
	draw 100
	certify --error 0.1
	sed s/true/TRUE/ predictions.csv >p
	sed '1s/$/,saw_machine/; 2,$s/$/,FALSE/; s/true/True/' sample.csv >l
	invoke lt-certify p l | diff result.jsonl -
	edit sample.csv '{ $4 = "33%" }'
	refused "sample.csv:2: column 'pi': expected an inclusion probability above 0 and at most 1, got '33%'" certify --error 0.1
}

@test "pandas: an index column, and 1.0 for whole numbers; ids that became 1.0 are explained" {
	gappy
	alike_through to_csv
	sed -i 's/,cat/,0/; s/,dog/,1/; s/,fox/,2/' predictions.csv sample.csv
	certify --error 0.1
	saved awk -F, -v OFS=, 'NR > 1 { for (i = 2; i <= NF; i++) if ($i ~ /^[0-9]+$/) $i = $i ".0" } 1'
	invoke lt-certify p l | diff result.jsonl -
	sed -i '2,$s/,/.0,/' l
	refused "read as a number; ids are text" invoke lt-certify p l
}

@test "a whole table as one JSON object is refused, and one row with a list for its id is not" {
	study 300
	echo '{"id":{"0":"i1","1":"i2"},"label":{"0":"dog","1":"fox"}}' >columns.json
	bad_predictions 'columns.json:1: this is one JSON object for a whole table, not an object a line; in pandas, write it with to_json(orient="records", lines=True)' columns.json
	echo '{"id":[1,2],"label":"dog"}' | lt-scan -o index
}

@test "a word for a blank is never taken for a label in silence" {
	for blank in NA NaN nan '<NA>' '#N/A'; do
		printf 'id,label\n1,cat\n2,%s\n' "$blank" >predictions.csv
		cp predictions.csv sample.csv
		refused "sample.csv:3: '$blank' may be a label or a blank" certify --threshold 0
		certify --threshold 0 --scheme-labels "cat,$blank"
		holds '.labels_used == 2'
		sed -i 3d sample.csv
		certify --threshold 0
		holds "says(\"The machine's '$blank' counts as a label\")"
	done
}

@test "R: write.csv, write.csv2 and write.table, with row names and NA" {
	gappy
	saved write_csv
	like_clean p l
	alike_through write_csv2
	alike_through write_table
	alike_through write_table $'\t'
	alike_through write_table ,
}

@test "R: NA is a blank only outside quotes, in a table that quotes its text" {
	printf '%s\n' '"id","label","note"' '1,NA,NA' '"2","NA",NA' '"a ""b"",",NA,"NA"' >labels.csv
	same "$(lt-split labels.csv | sed 's/,[a-z]*$//' | paste -s)" $'id,label,note\t1,,\t2,NA,\t"a ""b"",",,NA'
}

@test "R: without quotes, row names and NA are named; so are quotes that a backslash escapes" {
	gappy
	saved eval "write_table , | tr -d '\"'"
	refused "p:2: the row has 5 cells and the header has 4; a cell that holds the separator must be in quotes, and a column of row names needs a name (in R, add row.names = FALSE)" lt-scan p
	saved eval "write_csv | tr -d '\"'"
	refused "p:10: column 'confidence': expected a number from 0 to 1, got 'NA'; leave it empty if there is none; in R" lt-scan p
	printf '"id","label","note"\n"1","a","cat",\n' >p
	refused "p:2: the row has one cell more than the header, which may be its name or the empty one at its end" lt-scan p
	printf 'id\tlabel\tnote\n1\ta\tcat\t\n' >p
	refused "p:2: the row has one cell more than the header" lt-scan p
	for text in '\"q\" x' 'a\",b' '5\"' '\"\"'; do
		printf '"id","label","note"\n"1","a","cat","x"\n"2","b","cat","%s"\n"3","c","cat","x"\n' "$text" >p
		refused '\" does not escape a quote, so in R add qmethod = "double"' lt-scan p
		contains "$stderr" p:3:
	done
}

# sets NONE ONE TWO: a study of three sets, spelt so.
sets() {
	seq 300 | NONE=$1 ONE=$2 TWO=$3 awk 'BEGIN { split("NONE ONE TWO", name); print "id\tlabel" }
		{ print $1 "\t" ENVIRON[name[$1 % 3 + 1]] }' >p
	head -100 p >l
}

@test "Python's and R's lists are sets, and are exported as JSON" {
	sets '[]' '["a"]' '["a","b"]'
	invoke lt-certify p l >result.jsonl
	holds '.scheme.family == "multilabel" and .status == "met"'
	invoke lt-export p l -o clean.jsonl
	while IFS='|' read -r none one two; do
		sets "$none" "$one" "$two"
		invoke lt-certify p l | diff result.jsonl -
		invoke lt-export p l -o export.jsonl
		diff clean.jsonl export.jsonl
	done <<-'END'
		[]|['a']|['a', 'b']
		()|('a',)|('a', 'b')
		set()|{'a'}|{'a', 'b'}
		[]|['a']|['a' 'b']
		character(0)|c("a")|c("a", "b")
	END
	sets 'character(0)' a 'c("a", "b")'
	invoke lt-certify p l >result.jsonl
	holds "says(\"Only some of the machine's labels are sets\")"
}

@test "a TSV with no quoting never loses rows to a quote, and the advice mends it" {
	printf 'id\tlabel\ttext\r\n1\ta\t"Come in\r\n2\tb\tplain\r\n\r\n3\tc\tand sit"\r\n4\td\t"No," he said\r\n' >labels.tsv
	refused "labels.tsv:2: a quoted cell runs over lines that look like rows" lt-split labels.tsv
	advice=${stderr#*add it with: }
	eval "${advice/FILE/labels.tsv}" | lt-split -o split.jsonl
	same "$(jq -r .text split.jsonl | paste -s)" $'"Come in\tplain\tand sit"\t"No," he said'
	sed -i 2,5d labels.tsv
	refused "if this TSV has no quoting, add it with" lt-split labels.tsv

	printf 'id\tlabel\ttext\n1\ta\t"if (x)\n\t\treturn"\n' | lt-split -o split.jsonl
	same "$(jq -c .text split.jsonl)" '"if (x)\n\t\treturn"'
	printf '"id"\tlabel\ttext\n1\ta\t"x\n2\tb\ty"\n' | lt-split -o split.jsonl
	same "$(jq -c .text split.jsonl)" '"x\n2\tb\ty"'
}

@test "Windows: Ctrl-Z at the end is dropped, with or without a line end before it" {
	gappy
	alike_through eval "sed 's/\$/\r/' && printf '\32'"
	printf 'id,label\n1,cat\32' | lt-resolve | grep -q '^1,cat,'
	printf '{"id":1,"label":"cat"}\r\n\32' | lt-resolve | grep -q '"label":"cat"'
}

@test "a config gives the same result as any editor saves it, and its no, yes and on stay text" {
	corpus 600
	sed -i 's/cat/no/; s/dog/yes/; s/fox/on/' predictions.csv truth.csv
	draw 150
	cat >clean.yaml <<-'END'
		# café
		annotation_schemes:
		  - {name: pet, annotation_type: radio, labels: [no, yes, on]}
		sources:
		  - {id: model, predictions_file: predictions.csv}
		contracts:
		  - kind: selective_risk
		    error: 0.1
	END
	lt-certify --config clean.yaml --labels sample.csv >result.jsonl
	holds '.scheme.labels == ["no", "yes", "on"] and .status == "met"'
	for filter in "sed '1s/^/\xEF\xBB\xBF/; s/\$/\r/'" "tr '\n' '\r'" "head -c -1" "cat && printf '\32'" \
		"sed 's/\$/\r/' | iconv -f utf-8 -t utf-16" "sed '1s/^/\xEF\xBB\xBF/' | iconv -f utf-8 -t utf-16be"; do
		eval "$filter" <clean.yaml >saved.yaml
		lt-certify --config saved.yaml --labels sample.csv | diff result.jsonl -
	done
	iconv -f utf-8 -t cp1252 clean.yaml >saved.yaml
	refused "save the file as UTF-8 text" lt-certify --config saved.yaml --labels sample.csv
	sed 's/kind: /kind:\xC2\xA0/' clean.yaml >saved.yaml
	refused "saved.yaml:7: a no-break space follows a colon" lt-certify --config saved.yaml --labels sample.csv
	sed 's/^  /\t/' clean.yaml >saved.yaml
	refused "saved.yaml:3: the line is indented with a tab" lt-certify --config saved.yaml --labels sample.csv
}
