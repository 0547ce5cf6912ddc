#!/usr/bin/env bats
# lt-migrate-config. The configs are synthetic, in the forms that Potato's documentation and source describe.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; bats sets $stderr
load helpers

RADIO='annotation_schemes: [{annotation_type: radio, name: animal, labels: [cat, dog, fox]}]'

# migrate LINE...: study.yaml and remarks, from these lines or else standard input. lt-agree must read the config.
migrate() {
	if (($#)); then printf '%s\n' "$@"; else cat; fi >potato.yaml
	lt-migrate-config potato.yaml -o study.yaml 2>remarks
	lt-agree --config study.yaml >/dev/null
}

# section KEY: that part of study.yaml, on one line.
section() {
	sed -n "/^$1:/,/^\$/p" study.yaml | paste -sd' ' | tr -s ' ' | sed 's/ $//'
}

# rejected TEXT LINE...
rejected() {
	printf '%s\n' "${@:2}" >potato.yaml
	refused "$1" lt-migrate-config potato.yaml -o refused.yaml
	[ ! -e refused.yaml ]
}

@test "schemes carry over, and each radio, select and likert gets the threshold" {
	migrate <<-'END'
		annotation_task_name: Pets
		annotation_schemes:
		  - {annotation_type: pure_display, name: heading, description: Pets}
		  - annotation_type: radio
		    name: animal
		    sequential_key_binding: true
		    labels:
		      - {name: cat, tooltip: It purrs, key_value: c}
		      - dog
		  - {annotation_type: select, name: tame, labels: [yes, no, "so, so: #1", 007]}
		  - {annotation_type: likert, name: cute, size: 5, min_label: Not, max_label: Very}
		  - {annotation_type: likert, name: loud, size: 5, labels: [low, high]}
		  - {annotation_type: multiselect, name: colours, labels: [black, white]}
		  - {annotation_type: slider, name: age, min_value: 0, max_value: 30, starting_value: 5}
		  - {annotation_type: number, name: legs, min: 0, max: 8}
		  - {annotation_type: text, name: comment, labels: [Why]}
		  - {annotation_type: multirate, name: traits, options: [a, b], labels: [poor, good]}
		icl_labeling:
		  enabled: true
		  llm_labeling: {batch_size: 20, confidence_threshold: 0.85}
	END
	same "$(section annotation_schemes)" "annotation_schemes:\
 - name: animal annotation_type: radio labels: [cat, dog]\
 - name: tame annotation_type: select labels: [\"yes\", \"no\", \"so, so: #1\", \"007\"]\
 - name: cute annotation_type: likert size: 5\
 - name: loud annotation_type: likert labels: [low, high]\
 - name: colours annotation_type: multiselect labels: [black, white]\
 - name: age annotation_type: slider min_value: 0 max_value: 30\
 - name: legs annotation_type: number min_value: 0 max_value: 8\
 - name: comment annotation_type: text\
 - name: traits annotation_type: text description: \"Potato's multirate, which cannot be scored\""
	same "$(section contracts)" "contracts:$(for name in animal tame cute loud; do
		printf ' - id: "threshold_legacy:%s" kind: threshold_legacy schema: %s threshold: 0.85' $name $name
	done)"
	contains "$(<remarks)" "potato.yaml:17: the scheme 'traits' is listed as unsupported"
	contains "$(<remarks)" "potato.yaml:20: threshold_legacy accepts labels from a confidence of 0.85 with no test"
}

@test "a migrated study accepts what Potato's default threshold would" {
	corpus 1000
	draw 100
	migrate "$RADIO"
	lt-certify --config study.yaml --labels sample.csv >result.jsonl
	holds '.kind == "threshold_legacy"' '.threshold == 0.7' \
		".metrics.coverage | near($(awk -F, 'NR > 1 && $3 >= 0.7' predictions.csv | wc -l) / 1000)"
	lt-study run . >/dev/null
	[ -s requests/round-001.csv ]
	[ -d labels ] # the advice names it
}

@test "the engine's contracts, cascade, people and budget carry over" {
	migrate <<-END
		$RADIO
		labeling_engine:
		  enabled: true
		  sources:
		    - {id: small, kind: static, predictions_file: small.csv}
		    - {id: large, kind: llm, endpoint_type: ollama, confidence: {method: verbalized}}
		  cascade: [small, {source: large}]
		  contracts:
		    - {id: accuracy, kind: selective_risk, schema: animal, error: 0.05, confidence: 0.95, per_class: true}
		    - {kind: ppi, schema: animal, by: topic, tier: small}
		    - {kind: budget_first, schema: animal, human_usd: 50, reward_per_label_usd: 0.25}
		    - {kind: distributional, schema: animal, groups_by: age}
		  humans: {pools: [team], overlap: 0.3, truth: dawid_skene}
		  budgets: {model_usd: 20, human_usd: 100}
	END
	same "$(section sources)" "sources: - id: small predictions_file: small.csv - id: large predictions_file: predictions.csv"
	same "$(section cascade)" "cascade: [small, large]"
	same "$(section contracts)" "contracts:\
 - id: accuracy kind: selective_risk schema: animal error: 0.05 confidence: 0.95 per_class: true\
 - id: \"ppi:animal\" kind: ppi schema: animal by: topic\
 - id: \"budget_first:animal\" kind: budget_first schema: animal human_usd: 50\
 - id: \"distributional:animal\" kind: distributional schema: animal groups_by: age"
	same "$(section humans) $(section budgets)" "humans: reward_usd: 0.25 overlap: 0.3 truth: dawid_skene budgets: human_usd: 100"
	same "$(grep -o "'[a-z_]*' is left out" remarks | cut -d"'" -f2 | paste -sd' ')" "tier pools model_usd"
}

@test "a threshold joins the engine's contracts only if Potato applied it" {
	engine='labeling_engine: {contracts: [{kind: selective_risk, schema: animal, error: 0.1}]}'
	migrate "$RADIO" "$engine" 'icl_labeling: {enabled: false}'
	lacks "$(section contracts)" threshold
	migrate "$RADIO" "$engine" 'icl_labeling: {enabled: true}'
	contains "$(section contracts)" "threshold: 0.7"
	migrate "$RADIO" 'icl_labeling: {enabled: true}' \
		'labeling_engine: {contracts: [{id: own, kind: threshold_legacy, schema: animal, threshold: 0.9}]}'
	same "$(section contracts)" "contracts: - id: own kind: threshold_legacy schema: animal threshold: 0.9"
}

@test "the cascade is the first source by default, and a source may be limited to some schemes" {
	schemes='annotation_schemes: [{annotation_type: radio, name: a}, {annotation_type: Radio, name: b}]'
	migrate "$schemes" 'labeling_engine: {sources: [{id: x}, {id: z}]}'
	same "$(section cascade)" "cascade: [x]"
	migrate "$schemes" 'labeling_engine: {sources: [{id: x, schemas: [b]}, {id: z}], cascade: [x, z]}'
	same "$(section cascade)" "cascade: a: [z] b: [x, z]"
}

@test "what a study cannot take is left out, with a remark" {
	migrate 'annotation_schemes: [{annotation_type: slider, name: age}, {annotation_type: text, name: why}]' \
		'labeling_engine:' '  budgets: {human_labels: 300, human_usd: 20}' '  contracts:' \
		'  - {kind: selective_risk, schema: why, error: 0.1}' '  - {kind: budget_first, schema: age, human_usd: 5}'
	same "$(section contracts) $(section budgets)" \
		'contracts: - id: "ppi:age" kind: ppi schema: age estimand: accuracy budgets: human_labels: 300'
	contains "$(<remarks)" "potato.yaml:5: the contract is left out, since 'why' cannot be scored"
	contains "$(<remarks)" "potato.yaml:6: 'human_usd' is left out, since it needs the price"
	contains "$(<remarks)" "potato.yaml:3: 'human_usd' is left out, since a study takes it or"
}

@test "a scheme that gets no contract is named, and so are neutral steps" {
	migrate 'annotation_schemes:' '- {annotation_type: radio, name: animal, labels: [cat, dog]}' \
		'- {annotation_type: image_annotation, name: things}' '- {annotation_type: process_reward, name: plan, allow_neutral: true}'
	same "$(grep -o "'[a-z]*' has no contract" remarks | cut -d"'" -f2 | paste -sd' ')" "things plan"
	contains "$(<remarks)" "potato.yaml:4: a 'reward' of 0"
}

@test "no secret reaches the config or the remarks" {
	migrate <<-'END'
		secret_key: HUSH
		admin_api_key: HUSH # HUSH
		ai_support: {endpoint_type: openai, ai_config: &model {api_key: HUSH, base_url: "https://u:HUSH@example.invalid"}}
		annotation_schemes:
		  - {annotation_type: radio, name: animal, description: HUSH, token: HUSH, labels: [{name: cat, tooltip: HUSH}]}
		icl_labeling: {enabled: true, llm_labeling: {<<: *model}}
		labeling_engine:
		  sources:
		    - {<<: *model, id: gpt, prompt: HUSH, options: {key: HUSH}, predictions_file: "https://example.invalid/?t=HUSH"}
		  contracts: [{<<: *model, kind: ppi, schema: animal}]
		  humans: {<<: *model}
		  crowd: {study_id: HUSH}
	END
	contains "$(section sources)" "id: gpt"
	lacks "$(cat study.yaml remarks)" HUSH
}

@test "JSON with comments, gzip and standard input are read, and the predictions can be named" {
	migrate "$RADIO"
	printf '{ # old style\r\n"annotation_schemes": [\r\n{"annotation_type": "radio", "name": "animal",\r\n"labels": ["cat", "dog", "fox",],},],\r\n"x": True,\r\n}\r\n' |
		gzip | lt-migrate-config 2>/dev/null | cmp - study.yaml
	contains "$(lt-migrate-config --predictions-file 'out/*.csv.gz' potato.yaml 2>/dev/null)" 'predictions_file: "out/*.csv.gz"'
}

@test "a fault is named by its line in Potato's config, and nothing is written" {
	rejected "potato.yaml:1: expected a Potato config" 'id,label'
	rejected "potato.yaml:3: 'confidence_threshold' must be" "$RADIO" 'icl_labeling:' '  llm_labeling: {confidence_threshold: 70}'
	rejected "potato.yaml:4: 'error' must be" "$RADIO" 'labeling_engine:' '  contracts:' '  - {kind: selective_risk, schema: animal, error: 0}'
	rejected "potato.yaml:2: the schema 'animl' is not in" "$RADIO" 'labeling_engine: {contracts: [{kind: ppi, schema: animl}]}'
	rejected "potato.yaml:2: the source 'z' is not in" "$RADIO" 'labeling_engine: {sources: [{id: x}], cascade: [z]}'
	rejected "potato.yaml:2: 'overlap' must be a single value" "$RADIO" 'labeling_engine: {humans: {overlap: {key: 1}}}'
	rejected "no scheme can be scored" 'annotation_schemes: [{annotation_type: text, name: why}]'
	migrate "$RADIO"
	refused "a study's config already" lt-migrate-config study.yaml
	refused "this is an input" lt-migrate-config potato.yaml -o potato.yaml
}
