#!/usr/bin/env bats
# Whole studies through the programs. LT_SIM=full plays 1,000 of each kind; the short form catches only gross faults.
load ../helpers

# synthetic PER_MILLE: 5,000 items, so many in 1,000 of them wrong at every confidence. Of each kind, right and
# wrong, the lots are evenly spread.
synthetic() {
	awk -v rate="$1" -v OFS='\t' 'BEGIN {
		print "id", "label", "confidence", "truth", "hard", "lot"
		for (i = 1; i <= 5000; i++) {
			wrong = int(i * rate / 1000) > int((i - 1) * rate / 1000)
			print "s" i, "yes", 0.5 + i / 10000, wrong ? "no" : "yes", wrong, (++seen[wrong] * 0.6180339887) % 1
		}
	}' >corpus.tsv
}

# real NAME: a corpus of ../shared/data, with people's label as its field `truth`.
real() {
	need_data
	gzip -dc "$DATA/$1/humans.csv.gz" "$DATA/$1/predictions.csv.gz" | awk -F, -v OFS='\t' '
		$1 == "id" { if (file++) print $1, $2, $3, $4, "truth"; next }
		file == 1 { truth[$1] = $3; next }
		{ print $1, $2, $3, $4, truth[$1] }' >corpus.tsv
}

# play SHORT_FORM CORPUS LABELS ERROR HABIT [OPTION...]: fails if claims at 90% confidence are false so often
# that a binomial count would get there less than once in 10,000 runs.
play() {
	local count=$1 corpus=$2 figures
	shift 2
	[ "${LT_SIM-}" != full ] || count=1000
	figures=$("$BATS_TEST_DIRNAME/studies.sh" "$corpus" "$count" "$@")
	read -r studies met untrue coverage <<<"$figures"
	echo "# $studies studies, $met met, $untrue false, mean coverage $coverage" >&3
	[ "$studies" = "$count" ]
	awk -v n="$studies" -v k="$untrue" 'BEGIN {
		for (log_mass = n * log(0.9); i < k; i++) {
			below += exp(log_mass)
			log_mass += log((n - i) / (i + 1) / 9)
		}
		exit !(1 - below > 1e-4)
	}'
}

@test "imagenet: 600 labels at an error of 0.1 cover about 0.69" {
	real imagenet
	play 20 corpus.tsv 600 0.1 none
	# A separate simulation of the method gave 0.62 to 0.75 for 90% of seeds: a deviation of about 0.04.
	near "$coverage" 0.69 "$(awk -v n="$studies" 'BEGIN { print 0.01 + 4 * 0.04 / sqrt(n) }')"
	((met >= studies * 9 / 10))
}

@test "imagenet by the split method" {
	real imagenet
	play 10 corpus.tsv 1200 0.1 split
	((met >= studies / 2))
}

@test "snli as a cascade" {
	real snli
	play 10 corpus.tsv 1500 0.05 split --cascade "$(awk 'NR > 1 && !seen[$2]++ { print $2 }' corpus.tsv | paste -sd,)"
	((met >= studies / 4))
}

@test "coco-multilabel" {
	need_data
	gzip -dc "$DATA"/coco-multilabel/{humans,predictions}.jsonl.gz |
		jq -cs 'group_by(.id)[] | map(.label |= sort) | .[1] + {truth: .[0].label}' >corpus.jsonl
	play 20 corpus.jsonl 600 0.15 none
	((met >= studies / 2))
}

@test "an error just above the target, pooled" {
	synthetic 52
	play 30 corpus.tsv 400 0.05 none
}

@test "an error just above the target, split" {
	synthetic 52
	play 30 corpus.tsv 800 0.05 split
}

@test "an error just above the target, with top-ups" {
	synthetic 52
	play 20 corpus.tsv 800 0.05 top-ups
}

@test "people skip the machine's errors" {
	synthetic 52
	play 20 corpus.tsv 400 0.05 skips
}

@test "outside labels picked with no regard to the sample leave 5.3% wrong" {
	synthetic 87
	play 30 corpus.tsv 400 0.05 chance
}

@test "outside labels picked with no regard to the sample can mend a corpus from 5% to 3% wrong" {
	synthetic 50
	play 30 corpus.tsv 800 0.05 chance
	((met >= studies / 4))
}

@test "outside labels that avoid the sample leave 5.4% wrong" {
	synthetic 33
	play 30 corpus.tsv 400 0.05 avoid
}

@test "a review of the sample's disagreements among other items leaves 6% wrong" {
	synthetic 60
	play 30 corpus.tsv 400 0.05 review
}

@test "a review of the sample's disagreements among most other errors leaves 5.9% wrong" {
	synthetic 200
	play 30 corpus.tsv 400 0.05 review-and-hunt
}
