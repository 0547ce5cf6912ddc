# Gzip and pipes. The system's gzip is the reference for both engines.
load every-program

@test "gzip gives the result of the plain file, whatever the file's name" {
	study 30000
	both_through gzip
}

@test "gzip members joined with cat are one stream, even in the middle of a row" {
	study 30000
	split -b 100001 predictions.csv part-
	: >part-ab-empty
	gzip part-*
	cat part-aa.gz part-ab-empty.gz part-a[b-z].gz >p.csv.gz
	like_clean p.csv.gz sample.csv
}

@test "a gzip file that is cut short is refused" {
	study 30000
	gzip -k predictions.csv sample.csv
	for length in 5 50000 -8 -1; do
		head -c "$length" predictions.csv.gz >cut.gz
		bad_predictions "cut.gz: the gzip data is truncated" cut.gz
	done
	head -c -4 sample.csv.gz >cut.gz
	bad_labels "cut.gz: the gzip data is truncated" cut.gz
}

@test "a bad checksum, or other bytes after the gzip data, are refused" {
	study 30000
	gzip -k predictions.csv sample.csv
	cat predictions.csv.gz sample.csv >mixed.gz
	bad_predictions "mixed.gz: the gzip data is damaged" mixed.gz
	for file in predictions.csv.gz sample.csv.gz; do
		overwrite "$file" $(($(wc -c <"$file") - 8)) 'CRC!'
	done
	bad_predictions "predictions.csv.gz: the gzip data is damaged, or fails its checksum" predictions.csv.gz
	bad_labels "sample.csv.gz: the gzip data is damaged, or fails its checksum" sample.csv.gz
	refused "fails its checksum" invoke lt-export predictions.csv.gz sample.csv
}

@test "gzip reads what is written to a .gz name, and threads do not change its bytes" {
	study 30000
	for program in "${LABEL_READERS[@]}"; do
		invoke "$program" predictions.csv sample.csv >plain
		invoke "$program" predictions.csv sample.csv --threads 1 -o one.gz
		invoke "$program" predictions.csv sample.csv --threads 8 -o eight.gz
		gzip -dc one.gz | cmp - plain
		cmp one.gz eight.gz
	done
}

@test "standard input and pipes give the result of files" {
	study 30000
	for program in "${LABEL_READERS[@]}"; do
		invoke "$program" predictions.csv sample.csv >from-files
		invoke "$program" - <(gzip <sample.csv) < <(gzip -1 <predictions.csv) | cmp - from-files
		invoke "$program" <(cat predictions.csv) - <sample.csv | cmp - from-files
	done
}

@test "standard input is read from where it stands, also a second time" {
	study
	invoke lt-export predictions.csv sample.csv >from-file
	{ echo id,label && cat predictions.csv; } >prefixed
	{ read -r && invoke lt-export - sample.csv; } <prefixed | cmp - from-file
}

@test "a pipe that cannot be kept for a second reading names TMPDIR" {
	study
	TMPDIR=$PWD/absent refused "set TMPDIR, or give a file" invoke lt-export <(cat predictions.csv) sample.csv
}
