#!/bin/sh
# pipeline.sh PREDICTIONS: one test, with no study. Run it to draw sample.csv, and again once people have
# filled in its label column. Nothing counts repeated tests here: for labels that come in batches, use a study.
set -eu
predictions=$1

if [ ! -f sample.csv ]; then
	lt-sample -n 200 --seed 7 --sheet "$predictions" -o sample.csv
	echo "Have people fill in the label column of sample.csv, and run this again."
	exit
fi
lt-certify --error 0.1 --labels sample.csv "$predictions" -o rule.jsonl
lt-ppi --labels sample.csv "$predictions" -o shares.jsonl
lt-export --result rule.jsonl --labels sample.csv "$predictions" -o labels.csv
lt-cert-report rule.jsonl shares.jsonl
