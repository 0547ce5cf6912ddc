#!/usr/bin/env bats
# A request comes back from a spreadsheet as valid answers. libreoffice/README.md says how its files were made.
load study-files

SAVED=$ROOT/t/libreoffice

# Every item has its own answer, under its id as the predictions spell it.
exports_the_truth() {
	gzip -dc s/out/labels.csv.gz | awk -F, '$4 == "human" { print $1 "," $3 }' | diff - <(sed 1d truth.csv)
	contains "$(<s/looks.log)" "24 blind answers arrived"
}

@test "a request has no formula" {
	begin_awkward
	lt-study run s
	contains "$(<s/requests/round-001.csv)" ",'=SUM(A1:A2)"
	run ! grep -E '(^|,)"?[=@]' s/requests/round-001.csv
}

@test "answers come back from LibreOffice, though it has rounded and merged the ids" {
	for name in default through-xlsx german-default german-through-ods; do
		[ "$(grep -c '1[.,]23456789012346E+017' "$SAVED/$name.csv")" = 12 ]
		for place in requests/round-001.csv labels/saved.csv; do
			rm -rf s
			begin_awkward
			lt-study run s
			cp "$SAVED/$name.csv" "s/$place"
			lt-study run s
			exports_the_truth
		done
	done
}

@test "a copy in Windows-1252 needs labels_encoding, which leaves the request itself UTF-8" {
	begin_awkward
	lt-study run s
	cp "$SAVED/german-cp1252.csv" s/labels
	unchanged_by refused "s/labels/german-cp1252.csv:4: this is not UTF-8" lt-study run s
	echo 'labels_encoding: cp1252' >>s/study.yaml
	lt-study run s
	exports_the_truth
}

@test "so does the encoding of the predictions" {
	begin_awkward
	iconv -f utf-8 -t utf-16 s/predictions.csv -o converted
	mv converted s/predictions.csv
	echo 'encoding: utf-16' >>s/study.yaml
	lt-study run s
	contains "$(<s/requests/round-001.csv)" Grüße
	unchanged_by silent lt-study run s
	cp "$SAVED/default.csv" s/requests/round-001.csv
	lt-study run s
	exports_the_truth
}

@test "without the request column, rounded ids are refused" {
	begin_awkward
	lt-study run s
	grep -E '^[^,]*(id|E\+017),' "$SAVED/default.csv" | cut -d , -f 1,3 | sed "s/'=fox/cat/" >s/labels/cut.csv
	unchanged_by refused "1.23456789012346E+017" lt-study run s
}
