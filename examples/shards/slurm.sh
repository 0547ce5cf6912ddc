#!/bin/sh
# slurm.sh SHARDS: the Makefile's job on the synthetic shards in out/parts, as Slurm arrays.
# The nodes must share this folder and the lt-* programs. SBATCH_PARTITION and its like reach sbatch.
# shellcheck disable=SC2016 # each task expands its own $n
set -eu
shards=$1
rm -rf out/slurm
mkdir out/slurm
cd out/slurm

# on_each_shard NAME COMMAND: $n is the shard's number. sbatch --wait fails if any task does.
on_each_shard() {
	sbatch --wait --array "1-$shards" --job-name "$1" --output '%x-%a.log' \
		--wrap 'n=$SLURM_ARRAY_TASK_ID; '"$2"' --threads 1' || { cat "$1"-*.log >&2 && exit 1; }
}

on_each_shard scan 'lt-scan ../parts/$n.csv.gz -o $n.index'
on_each_shard shortlist 'lt-sample --shortlist -n 600 --seed 7 ../parts/$n.csv.gz -o $n.shortlist.csv'
# The steps on all of the indexes need 24 bytes of memory for each row of the corpus: give srun --mem.
srun lt-sample --merge -n 600 --seed 7 ./*.index ./*.shortlist.csv -o blank.csv

# In a real study, people fill in the label column.
awk -f ../../synthesize.awk blank.csv >sample.csv

srun lt-certify --error 0.05 --contract accuracy --labels sample.csv ./*.index >result.jsonl
srun lt-ppi --contract topics --labels sample.csv ./*.index >>result.jsonl
srun lt-scan --manifest --labels sample.csv ./*.index -o manifest
on_each_shard export \
	'lt-export --manifest manifest --result result.jsonl --labels sample.csv ../parts/$n.csv.gz -o $n.labels.csv.gz'
lt-cert-report result.jsonl
