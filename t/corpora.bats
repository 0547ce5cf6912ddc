#!/usr/bin/env bats
# The main job on the real corpora of ../shared/data, whose own labels stand in for people.
load helpers

# study NAME LABELS OPTION...: sample, certify, export and report. The sample is split for a cascade.
study() {
	need_data
	local folder=$DATA/$1 size=$2
	shift 2
	lt-sample -n "$size" --seed 7 --show '' --answers "$folder"/humans.* "$folder"/predictions.* -o sample.csv
	[[ $* != *--cascade* ]] || lt-split --seed 7 sample.csv -o sample.csv
	lt-certify --labels sample.csv "$@" "$folder"/predictions.* >result.jsonl
	lt-export --result result.jsonl --labels sample.csv "$folder"/predictions.* -o export.csv
	gzip -dc "$folder"/predictions.* >predictions.txt
	contains "$(lt-cert-report --format md result.jsonl)" " is $(jq -r .status result.jsonl). "
	holds ".labels_used == $size" ".predictions.items == $(wc -l <export.csv) - 1" \
		"[.metrics.delivered_by_source[]] | add == $(grep -c ,machine,accepted, export.csv)"
}

met_by_its_rule() {
	holds '.status == "met"'
	export_follows_rule predictions.txt
}

@test "imagenet" {
	study imagenet 600 --error 0.1
	met_by_its_rule
}

@test "cifar10" {
	study cifar10 600 --error 0.1
	met_by_its_rule
}

@test "imdb, per class" {
	study imdb 600 --error 0.1 --per-class
	met_by_its_rule
}

@test "20news" {
	study 20news 600 --error 0.1
	met_by_its_rule
}

@test "misinfo-gpt4o, whose 13 confidences are never separated" {
	# By the full labels, every threshold that covers over 3% of the corpus is 14% to 19% wrong.
	study misinfo-gpt4o 600 --error 0.1
	holds '.status != "met"'
	study misinfo-gpt4o 600 --error 0.25
	met_by_its_rule
	holds '.metrics.curve | length <= 13'
}

@test "sentiment-score-gpt4o, whose mean absolute error of 0.11 is too much for the default tolerance" {
	study sentiment-score-gpt4o 600 --error 0.1 --family continuous
	holds '.status == "infeasible"'
	study sentiment-score-gpt4o 600 --error 0.1 --family continuous --min-value 0 --max-value 1 --tolerance 0.3
	holds '.status == "met"'
}

@test "coco-multilabel" {
	study coco-multilabel 600 --error 0.2
	holds '.status == "met" and .scheme.family == "multilabel"'
}

@test "snli as a cascade" {
	study snli 1500 --error 0.1 --cascade bert-base-uncased,roberta-base
	met_by_its_rule
}

@test "mmlu-9llms as a cascade" {
	study mmlu-9llms 800 --error 0.15 --cascade gpt-4o-mini,llama3.1-405b
	met_by_its_rule
	contains "$(sed -n 1p export.csv)" ,subject,split
}
