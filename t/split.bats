#!/usr/bin/env bats
# lt-split.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

@test "the table gains a column split, and is otherwise the same" {
	corpus
	draw 1000
	lt-split --seed 7 sample.csv >split.csv
	cut -d, -f1-5 split.csv | cmp - sample.csv
	same "$(column_of split.csv split | sort -u | paste -sd' ')" "cert dev"
	near "$(grep -c ,dev$ split.csv)" 500 64 # four binomial deviations
}

@test "--dev-fraction is the share of dev" {
	flat
	near "$(lt-split --dev-fraction 0.2 truth.csv | grep -c ,dev$)" 400 72 # four binomial deviations
	same "$(lt-split --dev-fraction 0 truth.csv | tally - split)" cert=2000
	same "$(lt-split --dev-fraction 1 truth.csv | tally - split)" dev=2000
	refused "--dev-fraction must be" lt-split --dev-fraction 1.5 truth.csv
}

@test "the id and the seed alone decide" {
	corpus
	lt-split --seed 7 truth.csv | cut -d, -f1,3 >all.csv
	lt-sample -n 200 --seed 7 --assign a,b --overlap 1 predictions.csv | lt-split --seed 7 | cut -d, -f1,7 >some.csv
	same "$(grep -cxFf all.csv some.csv)" 401
	# The first draws of the same seed are no likelier to be dev, and another seed agrees by chance alone.
	near "$(sort -u some.csv | grep -c ,dev$)" 100 29
	near "$(lt-split --seed 8 truth.csv | cut -d, -f1,3 | grep -cxFf all.csv)" 1000 90
}

@test "a sheet stays a sheet, and is split by its request keys" {
	corpus
	draw 50 --sheet
	lt-split sample.csv >before.csv
	edit sample.csv '{ $1 = "1.23E+17" }'
	lt-split sample.csv >after.csv
	same "$(head -c 3 after.csv)" $'\xef\xbb\xbf'
	same "$(column_of after.csv split)" "$(column_of before.csv split)"
}

@test "an earlier dev and cert are replaced, and a train and test kept as item_split" {
	same "$(printf 'id,split,label\nx,cert,a\n' | lt-split --dev-fraction 1)" $'id,label,split\nx,a,dev'
	same "$(printf 'id,split,label\nx,train,a\n' | lt-split --dev-fraction 1)" $'id,item_split,label,split\nx,train,a,dev'
}

@test "several files become one table with all their columns" {
	printf 'id,label\nx,a\n' >first.csv
	printf '{"id":"y","label":"b","note":"hm"}\n' >second.jsonl
	same "$(lt-split --dev-fraction 0 first.csv second.jsonl)" $'id,label,note,split\nx,a,,cert\ny,b,hm,cert'
}

@test "-o may be the input, unless that would lose text" {
	printf 'id,label\nx,a\n' >labels.csv
	lt-split --dev-fraction 1 labels.csv -o labels.csv
	same "$(cat labels.csv)" $'id,label,split\nx,a,dev'
	printf 'id,label,\nx,a,\ny,b,not sure\n' >labels.csv
	refused "labels.csv:3: column 3 has no name" lt-split labels.csv -o labels.csv
	grep -q "not sure" labels.csv
}

@test "a row with no id is refused before anything is written" {
	printf 'id,label\nx,a\n,b\n' >labels.csv
	refused "labels.csv:3: column 'id'" lt-split labels.csv
}
