#!/bin/sh
# parallel.sh SHARDS: the Makefile's job on the synthetic shards in out/parts, under GNU parallel.
# On machines that share the folder, add --sshloginfile and --workdir . to the one call of it.
set -eu
shards=$1
rm -rf out/parallel
mkdir out/parallel
cd out/parallel

# on_each_shard COMMAND...: {} is the shard's number. Each job has a core, so one thread is enough.
on_each_shard() {
	seq "$shards" | parallel --halt soon,fail=1 "$@" --threads 1
}

on_each_shard lt-scan '../parts/{}.csv.gz' -o '{}.index'
on_each_shard lt-sample --shortlist -n 600 --seed 7 '../parts/{}.csv.gz' -o '{}.shortlist.csv'
lt-sample --merge -n 600 --seed 7 ./*.index ./*.shortlist.csv -o blank.csv

# In a real study, people fill in the label column.
awk -f ../../synthesize.awk blank.csv >sample.csv

lt-certify --error 0.05 --contract accuracy --labels sample.csv ./*.index >result.jsonl
lt-ppi --contract topics --labels sample.csv ./*.index >>result.jsonl
lt-scan --manifest --labels sample.csv ./*.index -o manifest
on_each_shard lt-export --manifest manifest --result result.jsonl --labels sample.csv \
	'../parts/{}.csv.gz' -o '{}.labels.csv.gz'
lt-cert-report result.jsonl
