#!/usr/bin/env bats
# What goes wrong with a first table of one's own is met with what to do, and doing that helps.
# shellcheck disable=SC2016,SC2154 # awk expands its own $; bats sets $stderr
load helpers

init() {
	rm -rf s
	run -0 --separate-stderr lt-study init s --predictions predictions.csv --error 0.1 --seed 1 "$@"
}

@test "init warns of a table with no confidences, unless that is meant" {
	corpus
	init
	same "$stderr" ""
	sed -i '1s/confidence/score/' predictions.csv
	init
	contains "$stderr" "has no confidences"
	contains "$stderr" "column: {confidence: NAME}"
	for column in score ''; do
		init --column "confidence=$column"
		same "$stderr" ""
	done
}

@test "init warns of a label that the machine spells in two ways" {
	corpus
	edit predictions.csv 'NR == 4 { $2 = "Cat" }'
	init
	contains "$stderr" "writes 'cat' in more than one way"
}

@test "init warns of a source column that names no models, but not of a cascade" {
	corpus
	sed -i '1s/topic/source/' predictions.csv
	init
	contains "$stderr" "'rare' and 'usual' are taken to be models"
	init --column source=
	same "$stderr" ""
	corpus
	two_sources
	init
	same "$stderr" ""
}

@test "a study that people's own spellings hold back points to the note that says so" {
	corpus
	init
	lt-study run s
	awk -F, 'NR == FNR { asked[$1]; next } FNR == 1; $1 in asked { print $0 "s" }' \
		s/requests/round-001.csv truth.csv >s/labels/plurals.csv
	contains "$(lt-study run s | tr -s ' \n' ' ')" "the notes in s/out/certificate.html may say why"
	contains "$(<s/out/certificate.md)" "'cats' (nearest: 'cat')"
}

@test "a stray file among a study's answers is to be moved out" {
	corpus
	init
	echo "ask Ana" >s/labels/notes.txt
	refused "move out any that is not a table of answers" lt-study run s
	refused "notes.txt" lt-certify --error 0.1 --labels s/labels/notes.txt predictions.csv
	lacks "$stderr" "move out"
	printf 'PK\3\4\24\0\0\0' >s/labels/book.xlsx
	refused "move out" lt-study run s
	contains "$stderr" "book.xlsx: this is an Excel"
}

@test "a faulty table is refused with a remedy" {
	table() { printf '%s\n' "${@:2}" >p.csv && refused "$1" lt-scan p.csv; }
	table "or add one that numbers the rows" text,label hello,a
	table "or separate the cells with commas or tabs" 'id label' '1 a'
	table "fill it in, or delete the row" id,label ,a
	table "or delete it if it is not part of the table" id,label,confidence,text 1,a,0.5,hello Total,1
	table "add the closing quote" id,label '1,"a'
	table "replace each grade with a number" id,label,confidence 1,a,High
	table "it needs one for each item" id,label
	refused "check the path" lt-scan absent.csv
	refused "name a file, not a folder" lt-scan .
}
