#!/usr/bin/env bats
# What a study asks people for, and which of their answers count.
# shellcheck disable=SC2016,SC2154 # awk and jq expand their own $; study-rules.bash sets $said
load study-rules

POOLED='dev_fraction: 0, sample_size: 400, audit_rate: 0'

# begin HUMANS [CONTRACTS [LINE...]]: the first round, by default for a machine that is sure and right.
begin() {
	[ -f predictions.csv ] || flat
	study "$@"
	advance
}

# outside NAME COUNT [LABEL]: a file of labels for items that the first round did not ask about.
outside() {
	sed '1d; s/,.*//' truth.csv | grep -vxFf <(asked 1) |
		awk -v count="$2" -v label="${3:-yes}" 'BEGIN { print "id,label" } NR <= count { print $1 "," label }' >"s/labels/$1"
}

# estimates_as_alone OPTION...: the last result has the figures that lt-ppi gives for sample.csv.
estimates_as_alone() {
	local figures='[.metrics.estimates[] | .n, .estimate, .lower, .upper]' alone
	alone=$(lt-ppi "$@" --labels sample.csv predictions.csv | jq -c "$figures")
	holds "[(\$all[-1] | $figures), $alone] | transpose | length > 0 and all(.[1] as \$x | .[0] | near(\$x))"
}

@test "a round is blind, and has the draws and the split of lt-sample and lt-split" {
	corpus
	edit predictions.csv '{ $5 = $2 }'
	sed -i '1s/$/,guess/' predictions.csv
	study 'sample_size: 100'
	run -0 --separate-stderr lt-study run s
	contains "$stderr" "left out 'guess'"
	lacks "$stderr" --show
	same "$(sed -n '1s/^[^i]*//p' "$(round_file 1)")" id,schema,label,draw,split,request,topic
	same "$(tally "$(round_file 1)" label)" =100
	lt-sample -n 100 --seed 7 --show topic predictions.csv | lt-split --seed 7 >sample.csv
	same "$(asked 1)" "$(column_of sample.csv id)"
	same "$(column_of "$(round_file 1)" split)" "$(column_of sample.csv split)"
}

@test "round_size caps a round, and the next waits for its answers" {
	long_form
	begin "$POOLED, round_size: 60"
	answer 'if (draw > 59) label = ""'
	advance
	same "$(rounds)" draw=60
	contains "$said" 'Have people answer 1 row of s/requests/round-001.csv'
	finish
	same "$(rounds)" 'draw=60 draw=40'
	holds '.status == "met"'
}

@test "rows are dealt to the annotators in turn, and an overlap goes to different people" {
	begin "$POOLED, annotators: [w, x, y, z], overlap: 0.3, overlap_k: 3"
	same "$(asked 1 | uniq -c | awk '{ print $1 }' | sort -u | paste -sd' ')" '1 3'
	same "$(cut -d, -f1,4 "$(round_file 1)" | sort | uniq -d)" ''
	lt-sample -n 100 --seed 7 --assign w,x,y,z --overlap 0.3 --overlap-k 3 predictions.csv >sample.csv
	same "$(asked 1)" "$(column_of sample.csv id)"
	same "$(tally "$(round_file 1)" annotator)" "$(tally sample.csv annotator)"
	finish 'if (nth == 3) label = "no"'
	holds '.status == "met"' '.labels_used == 100' '.metrics.thresholds[0].errors == 0'
}

@test "a tie goes to another person, whose answer settles it" {
	begin "$POOLED, annotators: [x, y, z], overlap: 1, overlap_k: 2"
	answer 'if (draw <= 2 && nth == 2) label = "no"'
	advance
	same "$(rounds)" 'draw=200 tie_break=2'
	same "$(cut -d, -f1,4 s/requests/*.csv | grep -v annotator | sort | uniq -d)" ''
	lacks "$said" 'skipped'
	spent
	answer "if (id == \"$(drawn 1)\") label = \"no\""
	advance
	holds '.labels_used == 100' '.metrics.curve[-1].errors == 1'
	same "$(exported_as "$(drawn 1)") $(exported_as "$(drawn 2)")" 'no human yes human'
}

@test "with nobody else to ask, a tie does not hold the test up" {
	long_form
	begin "$POOLED, annotators: [x, y], overlap: 1, overlap_k: 2"
	answer 'if (draw == 1 && nth == 2) label = "no"'
	advance
	spent 100:0.04
	same "$(rounds)" draw=200
}

@test "rows with no names are different people, and their ties are broken too" {
	long_form
	begin "$POOLED, overlap: 1, overlap_k: 2"
	answer 'if (draw == 1 && nth == 2) label = "no"'
	advance
	finish 'label = "no"'
	same "$(rounds)" 'draw=200 tie_break=1'
	holds '.metrics.curve[-1].errors == 1'
}

@test "the planner waits for a gap, and certify counts it against the machine" {
	begin "$POOLED"
	answer 'if (draw == 7) label = ""'
	advance
	spent
	contains "$said" 'waits for draw 7'
	test_now
	stands 1 0.04 '.status == "met"' '.metrics.sample.gaps == 1' '.metrics.thresholds[0].errors == 1'
	same "$(exported_as "$(drawn 7)")" ' pending'
	answer
	advance
	spent 100:0.04
	same "$(exported)" 'accepted=1900 human=100'
	holds 'says("1,900 accepted")'
}

@test "gaps alone never make a contract infeasible" {
	long_form
	begin "$POOLED"
	answer 'if (draw % 3 == 0) label = ""'
	test_now
	holds '.status == "insufficient"' '.metrics.sample.gaps == 33'
}

@test "answers count alike in the request, in labels/ by key, and in labels/ by id" {
	begin "$POOLED"
	awk -F, 'NR == 1 { print "request,id,label" } NR > 31 && NR <= 61 { print $5 ",rounded,yes" }' "$(round_file 1)" >s/labels/keys.csv
	asked 1 | sed '1,60d; s/.*/{"id": "&", "label": "yes"}/' | gzip >s/labels/ids.jsonl.gz
	answer 'if (draw > 30) label = ""'
	advance
	stands 1 0.04 '.status == "met"' '.labels_used == 100'
}

@test "a later answer replaces an earlier one, whatever the files are called" {
	begin "$POOLED, annotators: [x]"
	answer
	advance
	printf 'id,annotator,label\n%s,x,no\n' "$(drawn 1)" >s/labels/z.csv
	advance
	same "$(exported_as "$(drawn 1)")" 'no human'
	printf 'id,annotator,label\n%s,x,maybe\n' "$(drawn 1)" >s/labels/a.csv
	advance
	same "$(exported_as "$(drawn 1)")" 'maybe human'
	holds '.metrics.thresholds[0].errors == 1'
}

@test "an answer that is deleted still counts" {
	long_form
	begin "$POOLED"
	answer 'if (draw == 1) label = "no"'
	advance
	rm "$(round_file 1)"
	advance
	stands 1 0.04 '.metrics.thresholds[0].errors == 1'
	same "$(exported_as "$(lt-sample -n 1 --seed 7 predictions.csv | sed '1d; s/,.*//')")" 'no human'
}

@test "an answer given after seeing the machine's is exported, and does not answer its draw" {
	begin "$POOLED"
	printf 'id,label,saw_machine\n%s,yes,true\n' "$(drawn 7)" >s/labels/seen.csv
	answer 'if (draw == 7) label = ""'
	advance
	same "$(exported_as "$(drawn 7)")" 'yes human'
	contains "$said" "saw the machine's"
	spent
	test_now
	holds '.metrics.sample.gaps == 1'
}

@test "labels from before the study leave the corpus and the sample" {
	flat
	study "$POOLED"
	sed '502,$d; s/yes/no/' truth.csv >s/labels/old.csv
	advance
	local fresh
	fresh=$(asked 1 | awk 'substr($1, 2) + 0 > 500' | wc -l)
	same "$(rounds)" "draw=$fresh"
	# The first rung is stretched to 134 draws, of which three in four are left: 100, with a deviation of 5.
	near "$fresh" 100 20
	finish
	holds '.status == "met"' ".metrics.thresholds[0] | [.n, .errors] == [$fresh, 0]" '.metrics.error_bound == 0.1'
	same "$(exported)" "accepted=$((1500 - fresh)) human=$((500 + fresh))"
}

@test "the errors of a sample with the study's own seed cannot clear its way" {
	# One label in ten is wrong, against a target of 5%.
	flat
	edit truth.csv 'substr($1, 2) % 10 == 0 { $2 = "no" }'
	lt-sample -n 1000 --seed 7 --answers truth.csv predictions.csv | awk -F, 'NR == 1 || $2 == "no" { print $1 "," $2 }' >errors.csv
	local when
	for when in before during; do
		rm -rf s
		study "$POOLED" '{id: a, kind: selective_risk, error: 0.05}'
		[ "$when" = before ] || advance
		cp errors.csv s/labels
		advance
		for _ in 1 2 3; do
			answer
			advance
		done
		holds '.labels_used >= 380' '.metrics.curve[0].errors >= 10'
	done
}

@test "a draw whose outside label is withdrawn is asked for, once, before any look" {
	flat
	study "$POOLED"
	advance
	answer 'if (draw % 10 == 0) label = "no"'
	awk -F, 'NR == 1 || NR % 4 == 0' truth.csv | grep -vwFf <(asked 1) >s/labels/outside.csv
	advance
	answer
	advance
	local looks
	looks=$(grep -c '"event":"look"' s/looks.log)
	rm s/labels/outside.csv
	advance
	same "$(grep -c '"event":"look"' s/looks.log)" "$looks"
	same "$(sed -s '1d; s/,.*//' s/requests/*.csv | sort | uniq -d)" ""
}

@test "labels from outside that come after the test widen the bound to e M / (M - m)" {
	begin "$POOLED"
	finish
	outside late.csv 380
	advance
	# 0.1 * 1900 / 1520
	stands 1 0.04 '.metrics.error_bound == 0.125' 'says("at most 12.5% of the 1,520 accepted")'
	contains "$(cat s/out/certificate.md)" 12.5%
	rm s/labels/late.csv
	advance
	holds '.metrics.error_bound == 0.1' 'says("1,900 accepted")'
}

@test "labels from outside that come before the test are not among those that it bounds" {
	long_form
	begin "$POOLED"
	outside early.csv 380 no
	finish
	holds '.status == "met"' '.metrics.error_bound == 0.1' '.labels_used == 100' 'says("at most 10% of the 1,520 accepted")'
}

@test "all the truth at once, before any round, leaves nothing to ask" {
	flat
	study "$POOLED"
	cp truth.csv s/labels/
	advance
	same "$(rounds)|$(exported)" '|human=2000'
	contains "$said" 'Every item has its final label'
	contains "$said" 'People have labelled every item'
	at_rest
}

@test "all the truth at once, after a round, answers that round alone" {
	long_form
	corpus
	begin "$POOLED"
	cp truth.csv s/labels/
	advance
	same "$(rounds)|$(exported)" 'draw=100|human=2000'
	holds '.labels_used == 100' 'says("next look") | not'
	contains "$said" 'Every item has its final label'
}

@test "a budget that runs out says so, and one that is raised goes on" {
	corpus
	begin 'dev_fraction: 0, sample_size: 200, audit_rate: 0' "$RISK" 'budgets: {human_labels: 250}'
	finish
	holds '.status == "met"' '.study.answers_requested == 250' '.study.items.pending > 0'
	contains "$said" 'The budget of 250 answers'
	configure 's/250/2000/'
	advance
	finish
	lacks "$(exported)" pending
}

@test "a budget in dollars ends the sample with a last test, short of a rung" {
	long_form
	begin "$POOLED, reward_usd: 0.1" "$RISK" 'budgets: {human_usd: 50}'
	finish 'if (draw % 11 == 0) label = "no"'
	spent 100:0.04 200:0.08 400:0.72 '500:0.1 * term(1)'
	contains "$said" 'The budget of 500 answers'
	holds '.status == "insufficient"' 'says("next look") | not'
}

@test "an estimate that the budget cuts short says that it is the budget" {
	long_form
	begin 'dev_fraction: 0' '{kind: ppi, max_width: 0.02}' 'budgets: {human_labels: 100}'
	finish
	holds '.status == "insufficient"' '.labels_used == 100'
	contains "$said" 'The budget of 100 answers'
	lacks "$said" 'The sample is complete'
}

@test "items go to people, a round at a time, when no rule can pass" {
	flat 500
	begin 'sample_size: 80, round_size: 100'
	finish 'if (substr(id, 2) % 3 == 0) label = "no"'
	holds '.status == "infeasible"'
	same "$(exported)" human=500
	same "$(rounds)" 'draw=80 draw=80 draw=100 draw=60 people=100 people=80'
	same "$(sed -s '1d; s/,.*//' s/requests/*.csv | sort | uniq -d)" ''
}

@test "items with no usable answer from the machine go to people" {
	long_form
	flat
	edit predictions.csv 'NR % 100 == 0 { $2 = "" } NR % 100 == 1 { $2 = "dunno" }'
	SCHEMES='{name: q, annotation_type: radio, labels: [yes, no]}' begin "$POOLED"
	finish
	same "$(exported_as i99) $(exported_as i100)" 'yes human yes human'
	lacks "$(exported)" pending
}

@test "small groups are topped up for an estimate, and a rule tests only the draws" {
	corpus
	begin 'dev_fraction: 0, sample_size: 200, by: topic, min_per_group: 20' "{id: shares, kind: ppi, by: topic}, $RISK"
	lt-sample -n 200 --seed 7 --by topic --min-per-group 20 --answers truth.csv predictions.csv >sample.csv
	same "$(asked 1 | sort)" "$(column_of sample.csv id | sort)"
	answer
	advance
	holds '.labels_used == 200' '$all[1] | says("deleted") | not'
	estimates_as_alone --by topic
	rewrite '!draw && round == 1 { label = "owl" }'
	edit sample.csv '$3 == "" { $2 = "owl" }'
	advance
	estimates_as_alone --by topic
	at_rest
}

@test "uncertain spends half of the answers on low confidence" {
	long_form
	corpus
	begin 'dev_fraction: 0, sample_size: 100, uncertain: true' '{kind: ppi}'
	lt-sample -n 200 --seed 7 --uncertain --answers truth.csv predictions.csv >sample.csv
	same "$(asked 1 | sort)" "$(column_of sample.csv id | sort)"
	finish
	estimates_as_alone
	contains "$said" 'The sample is complete'
}

@test "items_file gives fields to show and to group by, and each contract has its own groups" {
	corpus
	seq 2000 | awk 'BEGIN { print "id,text,site" } { print "i" $1 ",text " $1 "," ($1 % 2 ? "odd" : "even") }' >items.csv
	begin 'dev_fraction: 0, sample_size: 100, show: [text]' \
		'{id: a, kind: ppi, by: site}, {id: b, kind: ppi, by: topic}, {id: c, kind: ppi}' 'items_file: ../items.csv'
	same "$(column_of "$(round_file 1)" text)" "$(asked 1 | sed 's/i/text /')"
	lacks "$(head -1 "$(round_file 1)")" site
	finish
	holds '$all | map([.metrics.estimates[].group | strings] | unique) == [["even", "odd"], ["rare", "usual"], []]'
}

@test "distances by group count the sample's people, and follow an edit to their groups" {
	printf '%s\n' annotator,age x,old y,old z,old w,old >people.csv
	begin 'dev_fraction: 0, sample_size: 40, annotators: [x, y, z]' '{kind: distributional, groups_by: age}' \
		'annotators_file: ../people.csv'
	printf 'id,annotator,label\ni1,w,yes\n' >s/labels/other.csv
	answer
	advance
	holds '.metrics.groups | map([.group, .annotators, .items]) == [["old", 3, 40]]'
	sed -i s/old/young/ people.csv
	advance
	holds '.metrics.groups | map(.group) == ["young"]'
}

@test "a contract that is added later asks again about draws that had a label from outside" {
	long_form
	begin "$POOLED"
	outside early.csv 380
	finish
	study "$POOLED" "$RISK, {kind: distributional}"
	advance
	# Five people for each of 300 new draws, and four more for each of the 100 old draws.
	same "$(rounds)" 'draw=100 draw=1900'
	at_rest
}

@test "a rule verifies after a later contract has asked about draws that had left its corpus" {
	flat 500
	mkdir -p s/labels
	sed 100q truth.csv >s/labels/before.csv
	begin "$POOLED"
	finish
	study "$POOLED" "$RISK, {kind: distributional}"
	advance
	answer
	advance
	at_rest
}

# two_schemas [ITEMS]: as flat, for the schemas q and r.
two_schemas() {
	flat "$@"
	sed -i '1s/$/,schema/; 1!s/.*/&,q\n&,r/' predictions.csv truth.csv
}

@test "several schemas share the rounds, and each has its own looks" {
	two_schemas
	SCHEMES='{name: q, annotation_type: radio}, {name: r, annotation_type: radio}, {name: why, annotation_type: text}' \
		begin "$POOLED" '{id: a, kind: selective_risk, error: 0.1, schema: q}, {id: b, kind: selective_risk, error: 0.1, schema: r}'
	same "$(tally "$(round_file 1)" schema)" 'q=100 r=100'
	answer 'if (schema == "r" && draw % 15 == 0) label = "no"'
	advance
	same "$(tally "$(round_file 2)" schema)" 'r=100'
	finish
	holds '$all | map([.schema, .status, .look]) == [["q", "met", 1], ["r", "met", 2]]'
	same "$(exported)" 'accepted=3700 human=300'
	contains "$(cat s/out/certificate.md)" 'why is unsupported'
	printf 'id,label\ni1,yes\n' >s/labels/which.csv
	refused 'which.csv:2: the study has several schemas' lt-study run s
}

@test "a scheme with no contract is left out, and goes on where it was once it has one again" {
	two_schemas 500
	SCHEMES='{name: q, annotation_type: radio}, {name: r, annotation_type: radio}' \
		begin "$POOLED" '{id: a, kind: selective_risk, error: 0.1, schema: q}'
	answer
	configure 's/schema: q/schema: r/'
	advance
	same "$(exported)|$(tally "$(round_file 2)" schema)" 'pending=500|r=100'
	configure 's/schema: r/schema: q/'
	advance
	same "$(exported)" 'accepted=400 human=100'
}

@test "a scheme cannot be renamed, and answers that name no schema do not pass to another" {
	flat 500
	begin "$POOLED"
	configure 's/name: q/name: r/'
	refused "the scheme 'q' is gone and 'r' is new" lt-study run s
	two_schemas 500
	SCHEMES='{name: q, annotation_type: radio}, {name: r, annotation_type: radio}' \
		study "$POOLED" '{id: a, kind: selective_risk, error: 0.1, schema: r}'
	printf 'id,label\n%s,yes\n' "$(drawn 1)" >s/labels/of-q.csv
	refused 'of-q.csv:2: the study has had several schemas' lt-study run s
}

@test "of several contracts on a schema, status and certificate name the one that blocks" {
	begin "$POOLED" '{id: loose, kind: selective_risk, error: 0.3}, {id: strict, kind: selective_risk, error: 0.05},
		{id: old, kind: threshold_legacy, threshold: 0.5}'
	answer 'if (draw % 10 == 0) label = "no"'
	advance
	holds '.blocked_by == "strict"' '$all[1].status != "met"'
	lacks "$(exported)" accepted
	speaks 1 status --check
	contains "$said" 'contract strict blocks it'
	contains "$(cat s/out/certificate.md)" 'contract strict blocks it'
}

@test "threshold_legacy accepts with no test, measures the error, and sends the rest to people" {
	corpus
	begin 'dev_fraction: 0, sample_size: 200' '{kind: threshold_legacy, threshold: 0.7}'
	same "$(exported)" 'accepted_uncertified=1001 pending=999'
	finish
	spent
	local kept
	kept=$((1001 - $(asked 1 | awk 'substr($1, 2) + 0 >= 1000' | wc -l)))
	same "$(exported)" "accepted_uncertified=$kept human=$((2000 - kept))"
	holds 'says("In the sample")' "says(\"The $kept machine labels\")"
}

@test "a tested rule stays above a legacy threshold" {
	long_form
	corpus
	begin "$POOLED" "$RISK, {id: old, kind: threshold_legacy, threshold: 0.7}"
	finish
	holds '.status == "met"' '.metrics.thresholds[0].threshold >= 0.7'
	same "$(exported_as i999) $(exported | sed 's/=[0-9]*//g')" 'cat human accepted human'
}

@test "scores are tested within the contract's tolerance" {
	scores
	SCHEMES='{name: q, annotation_type: slider, min_value: 0, max_value: 1}' \
		begin "$POOLED" '{kind: selective_risk, error: 0.1, tolerance: 0.1}, {kind: ppi}'
	finish
	holds '.status == "met"' '$all[1].metrics.estimates[0] | .lower < 0.45 and 0.45 < .upper'
	configure 's/tolerance: 0.1/tolerance: 0.05/'
	advance
	holds '.status == "infeasible"'
}

@test "sets of labels are tested whole, and an empty set is an answer" {
	flat 2000 '"[""a""]"'
	SCHEMES='{name: q, annotation_type: multiselect, labels: [a, b]}' begin "$POOLED"
	answer 'if (draw == 1) label = "[]"; if (draw == 2) label = "a"'
	advance
	stands 1 0.04 '.status == "met"' '.metrics.thresholds[0] | [.n, .errors] == [100, 1]'
	same "$(exported_as "$(drawn 1)")" '[] human'
}

@test "messages name the config's keys, and not options that a study refuses" {
	flat
	cut -d, -f1,2 truth.csv >predictions.csv
	begin "$POOLED"
	holds 'says("column: {confidence: NAME} in the config")'
	printf 'id,label\ni1,NA\n' >s/labels/r.csv
	refused 'list the labels with the scheme'\''s labels key' lt-study run s
	printf 'id,label\n --encoding x,yes\n' >s/labels/r.csv
	refused "'--encoding x'" lt-study run s
}

@test "a contract that compares people and comes late gets more opinions on the old draws, before any look" {
	flat
	study 'dev_fraction: 0, sample_size: 160, audit_rate: 0, annotators: [x, y, z]'
	advance
	finish
	local drawn
	drawn=$(jq -s '.[0].study.draws' "$RESULT")
	configure 's/^contracts: \[/&{id: panel, kind: no_worse_than_human}, /'
	advance
	# The first rung has 40 draws, of which each lacks two people.
	contains "$(rounds)" "draw=80"
	same "$(sed -s '1d' s/requests/*.csv | cut -d, -f1,4 | sort | uniq -d)" ""
	finish
	holds "\$all[1] | .status == \"met\" and .study.draws >= $drawn" \
		'$all[1] | .labels_used as $used | .metrics.annotators | length == 3 and all(.items == $used)'
}
