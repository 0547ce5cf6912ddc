# A corpus in shards gives the sample, the results and the export of the whole. What the whole gives is checked
# elsewhere, so it is the expected value here. t/scan.bats has the merging of indexes.
# shellcheck disable=SC2016,SC2154 # awk programs; bats sets $output and $stderr
load every-program

# deal_rows EXPRESSION [OPTION...]: each row of predictions.csv goes to parts/N.csv, where awk works out N.
# Each part gets its index, made with the options.
deal_rows() {
	rm -rf parts && mkdir parts
	awk -F, 'NR == 1 { header = $0; next }
		{ part = "parts/" ('"$1"') ".csv"; if (!begun[part]++) print header >part; print >part }' predictions.csv
	scan_parts csv "${@:2}"
}

# scan_parts ENDING [OPTION...]
scan_parts() {
	local part
	PARTS=(parts/*."$1")
	for part in "${PARTS[@]}"; do
		lt-scan "${@:2}" "$part" -o "$part.index"
	done
}

# By turns; in runs that end inside an item of two sources; and one row apart from all the rest.
SHARDINGS=('NR % 3' 'int(NR / 901)' 'NR == 77')

# shortlists OPTION...: lists/N, for each part.
shortlists() {
	local part
	rm -rf lists && mkdir lists
	for part in "${PARTS[@]}"; do
		lt-sample --shortlist "$@" "$part" -o "lists/${part#*/}"
	done
}

# merges_to_sample OPTION...: the shortlists give what the parts give together.
merges_to_sample() {
	lt-sample "$@" "${PARTS[@]}" >whole-sample
	lt-sample --merge "$@" parts/*.index lists/* | cmp - whole-sample
}

export_part() {
	lt-export --manifest manifest --result result.jsonl --labels sample.csv "$@"
}

# exports_as_whole: the parts' exports, to files and to pipes, are in turn the rows of one export of all parts.
exports_as_whole() {
	local part
	lt-scan --manifest --labels sample.csv parts/*.index -o manifest
	lt-export --result result.jsonl --labels sample.csv "${PARTS[@]}" >whole-export
	for part in "${PARTS[@]}"; do
		export_part --check "$part" -o part-export 2>>warnings
		export_part "$part" | cmp - part-export
		cat part-export
	done >joined
	same "$(<warnings)" ""
	awk 'NR == 1 { header = $0 } NR == 1 || $0 != header' joined | cmp - whole-export
}

@test "any sharding gives the sample, the results and the export of the whole" {
	study
	for sharding in "${SHARDINGS[@]}"; do
		deal_rows "$sharding" --by topic
		shortlists -n 200
		lt-sample --merge -n 200 --answers truth.csv parts/*.index lists/* | cmp - sample.csv
		lt-certify --error 0.1 --labels sample.csv parts/*.index | cmp - result.jsonl
		cmp <(lt-ppi --by topic --labels sample.csv parts/*.index) <(invoke lt-ppi predictions.csv sample.csv --by topic)
		exports_as_whole
	done
	same "$(column_of sample.csv pi | sort -u)" 0.1
	cp whole-export export.csv
	export_follows_rule
}

@test "every other contract reads the shards' indexes too" {
	study
	awk -F, 'NR == 1 { print "id,label,annotator" } NR > 1 { print $1 "," $2 ",a\n" $1 "," $2 ",b\n" $1 "," (NR % 9 ? $2 : "cat") ",c" }' \
		sample.csv >panel.csv
	deal_rows 'NR % 3' --labels panel.csv
	for program in lt-alttest lt-dist "lt-budget --human-labels 900" lt-calibrate "lt-certify --threshold 0.7"; do
		$program --labels panel.csv predictions.csv >expected
		$program --labels panel.csv parts/*.index | cmp - expected
	done
}

@test "a shortlist is short, and serves any smaller sample" {
	corpus
	deal_rows 'NR % 3'
	shortlists -n 60 --seed 5
	same "$(wc -l <lists/0.csv)" 61
	merges_to_sample -n 60 --seed 5
	merges_to_sample -n 25 --seed 5 --sheet --assign a,b,c --overlap 0.3
}

@test "top-ups have the pi of the whole" {
	corpus
	for sharding in "${SHARDINGS[@]}"; do
		deal_rows "$sharding" --by topic
		shortlists -n 40 --by topic
		merges_to_sample -n 40 --by topic
		same "$(tally whole-sample topic | cut -d' ' -f1)" rare=10
		shortlists -n 40 --by topic --uncertain parts/*.index
		merges_to_sample -n 40 --by topic --uncertain
	done
	refused "--uncertain depends on the whole corpus" lt-sample --shortlist -n 40 --uncertain parts/0.csv
}

@test "a cascade's item may lie in several shards, with its fields on one source's row" {
	corpus
	two_sources
	edit predictions.csv '$5 == "small" { $4 = ""; if ($3 < 0.7) $2 = "" }'
	draw 600
	lt-split sample.csv -o sample.csv
	certify --error 0.1 --cascade small,large
	holds '.metrics.accepted_by_tier | all(. > 0.05)'
	for sharding in "${SHARDINGS[@]}" '$5'; do
		deal_rows "$sharding"
		shortlists -n 50
		merges_to_sample -n 50
		lt-certify --error 0.1 --cascade small,large --labels sample.csv parts/*.index | cmp - result.jsonl
		exports_as_whole
		same "$(tally whole-export topic)" "rare=40 usual=1960"
	done
	# Where no item is divided, the manifest has only the 600 labelled ones, at 24 bytes a source.
	deal_rows 'substr($1, 2) % 3'
	exports_as_whole
	near "$(wc -c <manifest)" $((600 * 2 * 24 + 3000)) 1000
}

@test "a shard may lack a schema or a class, and labels keep the spelling of the whole" {
	corpus
	awk -F, -v OFS=, 'NR == 1 { print $0, "schema"; next }
		{ print $0, "kind"; $2 = NR > 1000 ? "1.0" : "1"; print $0, "size" }' predictions.csv >edited
	mv edited predictions.csv
	awk -F, 'NR == 1 { print "id,label,schema"; next } { print $1 "," toupper($2) ",kind\n" $1 ",1,size" }' truth.csv >edited
	mv edited truth.csv
	draw 200
	for schema in kind size; do
		lt-certify --error 0.1 --schema "$schema" --labels sample.csv predictions.csv
	done >result.jsonl
	deal_rows '$2'
	shortlists -n 30 --schema size
	merges_to_sample -n 30
	merges_to_sample -n 30 --schema size
	exports_as_whole
	same "$(tally whole-export machine_label)" "1=2000 cat=666 dog=667 fox=667"
}

@test "shards of JSONL keep their types, and a key that comes late" {
	corpus 9000
	mkdir parts
	awk -F, 'NR > 1 { printf "{\"id\":\"%s\",\"label\":\"%s\",\"confidence\":%s,\"n\":%d,\"text\":\"a\\n\\\"b\\\"\",\"tags\":[1]%s}\n",
		$1, $2, $3, NR, (NR > 8990 ? ",\"late\":true" : "") >("parts/" NR % 2 ".jsonl") }' predictions.csv
	draw 200
	certify --error 0.1
	scan_parts jsonl
	shortlists -n 20
	merges_to_sample -n 20
	exports_as_whole
	same "$(grep -c '"late":true' joined)" 11
}

@test "shards with semicolons, decimal commas and their own column names are sampled as the whole" {
	scores
	mkdir parts
	awk -F, 'NR > 1 { sub(/\./, ",", $2); part = "parts/" NR % 2 ".csv"
		if (NR < 4) print "uid;label;copy;note" >part; print $1 ";" $2 ";" $2 ";\"a;b\"" >part }' predictions.csv
	scan_parts csv --column id=uid
	shortlists -n 20 --column id=uid
	merges_to_sample -n 20 --column id=uid
	same "$(head -1 whole-sample)" id,label,draw,pi,note
}

@test "a merge refuses a missing shortlist or index, another seed, and an id in two shards" {
	corpus
	deal_rows 'NR % 3'
	shortlists -n 50
	lacking="the shortlists do not have the rows of"
	refused "$lacking" lt-sample --merge -n 50 parts/*.index lists/[01].csv
	refused "$lacking" lt-sample --merge -n 50 --seed 1 parts/*.index lists/*
	refused "the shortlists have items that the indexes lack" lt-sample --merge -n 50 parts/[01].csv.index lists/*
	refused "--merge needs each shard's index" lt-sample --merge -n 50 lists/*
	refused "give the shard's predictions" lt-sample --shortlist -n 50 parts/0.csv.index
	refused "a --shortlist is not for people" lt-sample --shortlist -n 50 --sheet parts/0.csv
	sed -n 2p parts/0.csv >>parts/2.csv
	scan_parts csv
	refused "1 duplicate id" lt-sample --merge -n 50 parts/*.index lists/*
	refused "1 duplicate id" lt-scan --manifest parts/*.index
}

@test "an export refuses rows that are not exactly a shard of the manifest" {
	study
	deal_rows 'NR % 3'
	lt-scan --manifest --labels sample.csv parts/*.index -o manifest
	sed '5s/,cat,/,dog,/; t; 5s/,[a-z]*,/,cat,/' parts/0.csv >label.csv
	sed '5s/,0\./,0.9/' parts/0.csv >confidence.csv
	sed '5s/^i/j/' parts/0.csv >id.csv
	sed 5d parts/0.csv >short.csv
	sed 5p parts/0.csv >twice.csv
	sed -n 5p parts/1.csv | cat parts/0.csv - >stolen.csv
	sed '1s/$/,source/; 2,$s/$/,other/' parts/0.csv >source.csv
	for file in {label,confidence,id,short,twice,stolen,source,predictions}.csv; do
		fails_whole ": this is not one of the shards that manifest lists" lt-export "$file" sample.csv --manifest manifest
		contains "$stderr" "lt-export: $file:"
		refused "this is not one of the shards" export_part "$file"
	done
	reversed parts/0.csv | export_part --check | sort | cmp - <(export_part parts/0.csv | sort)
}

@test "a manifest of other predictions than the tested ones accepts nothing" {
	study
	edit predictions.csv 'NR == 1999 { $3 = 0.5 }'
	deal_rows 'NR > 1000'
	lt-scan --manifest --labels sample.csv parts/*.index -o manifest
	run -1 export_part --check parts/0.csv -o export.csv
	contains "$output" "manifest: these are not the predictions that contract"
	lacks "$(tally export.csv status)" accepted
	contains "$(tally export.csv status)" pending_recert
}

@test "a manifest must know every labelled id" {
	study
	deal_rows 'NR % 3'
	lt-scan --manifest parts/*.index -o manifest
	refused "; make it with lt-scan --manifest --labels sample.csv" export_part parts/0.csv
	printf '%s\n' id,label nobody,cat >later.csv
	lt-scan --manifest --labels sample.csv --labels later.csv parts/*.index -o manifest
	refused "later.csv:2: manifest lacks the labelled id 'nobody'" export_part --labels later.csv parts/0.csv
}

@test "each shard's export tells of labels that came after the test, and of tested ones that are missing" {
	study
	deal_rows 'NR % 3'
	awk -F, 'NR == FNR { drawn[$1]; next } FNR == 1 || (FNR > 1900 && !($1 in drawn))' sample.csv truth.csv >later.csv
	lt-scan --manifest --labels sample.csv --labels later.csv parts/*.index -o manifest
	run -0 export_part --check --labels later.csv parts/0.csv -o export.csv
	contains "$output" "people labelled more items after contract 'selective_risk' was tested"
	contains "${output//,/}" " x $(jq '.metrics.delivered_by_source | add' result.jsonl) / A"
	sed -i 100d sample.csv
	run -1 export_part --check parts/0.csv -o export.csv
	contains "$output" "some of the labels that contract 'selective_risk' tested are missing"
}

@test "shapes are exported by shard, and one that moved is caught, though no index holds it" {
	mkdir parts
	seq 600 | awk '{ printf "{\"id\":%d,\"label\":[{\"label\":\"a\",\"polygon\":[[0,0],[%d,0],[9,9]]}]}\n", $1, $1 + 5 >("parts/" $1 % 2 ".jsonl") }'
	cat parts/?.jsonl >truth.jsonl
	lt-sample -n 100 --answers truth.jsonl truth.jsonl -o sample.csv
	scan_parts jsonl --labels sample.csv
	lt-certify --error 0.1 --labels sample.csv parts/*.index -o result.jsonl
	exports_as_whole
	same "$(grep -c '"status":"accepted"' joined)" 500
	sed -i '7s/9,9/9,8/' parts/0.jsonl
	refused "parts/0.jsonl: this is not one of the shards" export_part parts/0.jsonl
}

@test "a manifest and an index cannot pass for each other" {
	study
	deal_rows 'NR % 3'
	lt-scan --manifest --labels sample.csv parts/*.index -o manifest
	fails_whole "manifest: this is a manifest" lt-certify manifest sample.csv
	for file in parts/0.csv.index sample.csv; do
		fails_whole "$file: this is not a manifest" lt-export parts/0.csv sample.csv --manifest "$file"
	done
}

@test "among many, the index that is damaged or of a later format is named; and so is such a manifest" {
	study
	deal_rows 'NR % 3'
	shortlists -n 50
	lt-scan --manifest --labels sample.csv parts/*.index -o manifest
	for harm in "3000 damage is damaged" '8 \02 is of format 2'; do
		read -r offset bytes cause <<<"$harm"
		overwrite parts/1.csv.index "$offset" "$bytes"
		overwrite manifest "$offset" "$bytes"
		for command in "lt-sample --merge -n 50 lists/0.csv" "lt-scan --manifest" "lt-ppi --labels sample.csv"; do
			# shellcheck disable=SC2086 # a program and its options
			refused "parts/1.csv.index: the index $cause" $command parts/*.index
		done
		fails_whole "manifest: the index $cause" lt-export parts/0.csv sample.csv --manifest manifest
	done
}

@test "examples/shards gives under make -j and GNU parallel what one run on the whole gives, and its claim is true" {
	cp "$ROOT"/examples/shards/{Makefile,synthesize.awk,parallel.sh} .
	MAKEFLAGS='' PARALLEL_HOME=$PWD run -0 make -j4 show parallel
	contains "$output" "Contract accuracy is met."
	contains "$output" "The data are synthetic."
	gzip -dc out/parts/?.csv.gz | awk 'NR == 1 || !/^id,/' >predictions.csv
	lt-sample -n 600 --seed 7 predictions.csv | awk -f synthesize.awk >sample.csv
	certify --error 0.05 --contract accuracy
	lt-ppi --contract topics --labels sample.csv predictions.csv >>result.jsonl
	deliver
	for engine in make parallel; do
		cmp "out/$engine/sample.csv" sample.csv
		cmp "out/$engine/result.jsonl" result.jsonl
		gzip -dc "out/$engine"/?.labels.csv.gz | awk 'NR == 1 || !/^id,/' | cmp - export.csv
	done
	awk -F, '$5 == "accepted" { accepted++; wrong += $3 $NF !~ /billing.*charged|delivery.*parcel|repair.*hinge/ }
		END { exit !(accepted > 40000 && wrong > 0 && wrong <= 0.05 * accepted) }' export.csv
	MAKEFLAGS='' run -0 make
	lacks "$output" lt-scan
}
