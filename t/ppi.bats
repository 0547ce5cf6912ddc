#!/usr/bin/env bats
# lt-ppi. t/sim/intervals.bats counts how often its intervals cover.
# shellcheck disable=SC2016 # awk and jq expand their own $
load helpers

estimate() {
	lt-ppi --labels sample.csv "$@" predictions.csv >result.jsonl
}

sound='[.metrics.estimates[] | select(.lower) | .lower < .upper and .lower <= .estimate and .estimate <= .upper] | length > 0 and all'

@test "prevalence shows the machine alone, people alone, and what the two are worth together" {
	corpus 3000
	draw 600
	estimate --contract shares --check
	cats=$(grep -c ,cat, sample.csv)
	holds '.status == "met" and .kind == "ppi" and .method == "ppi++" and .contract == "shares" and .labels_used == 600' \
		'[.metrics.estimates[].label] == ["cat", "dog", "fox"]' "$sound" 'says("per interval")' \
		".metrics.estimates[0] | (.machine_only | near(1 / 3)) and (.human_only | near($cats / 600)) and .n == 600" \
		'.metrics.estimates | all(.effective_n > 1200 and .weight > 0.5)'
	# The estimate of PPI++ at the weight that it reports.
	said=$(awk -F, 'NR == FNR { drawn[$1]; next } $1 in drawn && $2 == "cat"' sample.csv predictions.csv | wc -l)
	holds ".metrics.estimates[0] | .weight as \$w | .estimate | near(\$w / 3 + ($cats - \$w * $said) / 600)"
}

@test "people alone get about Wilson's interval, and a constant or random machine makes it no wider" {
	corpus 30000
	head -301 truth.csv >sample.csv
	for machine in '"cat"' 'substr("catdogfox", 1 + 3 * int(3 * ((NR * 0.6180339887) % 1)), 3)'; do
		edit predictions.csv "{ \$2 = $machine; \$3 = 1 }"
		estimate
		holds "$sound" '.metrics.estimates | all(.weight < 0.15 and .upper - .lower <= .human_upper - .human_lower)'
		# scipy.stats.binomtest(100, 300).proportion_ci(0.9, "wilson")
		near "$(jq '.metrics.estimates[0].human_lower' result.jsonl)" 0.2902 0.004
		near "$(jq '.metrics.estimates[0].human_upper' result.jsonl)" 0.3794 0.004
	done
}

@test "40 labels that all agree, and even a whole corpus, give an interval of some width" {
	flat
	for size in 40 2000; do
		draw $size
		for estimand in prevalence accuracy; do
			estimate --estimand $estimand
			holds '.status == "met"' "$sound" '.metrics.estimates | all(.estimate == 1)'
		done
		lacks "$(jq -r .statement result.jsonl)" "between 1"
	done
}

@test "the confidence changes the interval and the projection" {
	corpus
	draw 100
	estimate --confidence 0.8 --max-width 0.05
	lt-ppi --labels sample.csv --confidence 0.99 --max-width 0.05 predictions.csv >>result.jsonl
	holds '.metrics.widest * 1.5 < $all[1].metrics.widest' '.projection.labels_needed < $all[1].projection.labels_needed'
}

@test "--max-width projects a sample that is about enough, or says that none is" {
	corpus 20000
	draw 300
	run -1 estimate --max-width 0.03 --check
	holds '.status == "insufficient" and .projection.reachable' 'says("wider than 0.03")'
	draw "$(jq .projection.labels_needed result.jsonl)"
	estimate
	near "$(jq .metrics.widest result.jsonl)" 0.03 0.006
	estimate --max-width 0.1 --check
	estimate --max-width 1e-7
	holds '.status == "insufficient" and .projection.reachable == false' 'says("too few items")'
	refused "--max-width must be" estimate --max-width 0
}

@test "no labels, blank labels and nine labels are insufficient" {
	corpus
	lt-sample -n 50 predictions.csv >blank.csv
	head -1 blank.csv >empty.csv
	for labels in blank.csv empty.csv; do
		cp $labels sample.csv
		for estimand in prevalence accuracy; do
			estimate --estimand $estimand
			holds '.status == "insufficient" and .labels_used == 0 and .projection.labels_needed == 10' \
				'.metrics.estimates | all(.estimate == null and .lower == null)'
		done
	done
	draw 9
	estimate
	holds '.status == "insufficient"' 'says("needs 10 labels, and there are 9")'
}

@test "groups with one label, none or no name are listed, and leave the others as they are" {
	corpus
	draw 300
	estimate --by topic
	usual=$(jq -c '[.metrics.estimates[] | select(.group == "usual") | .estimate, .lower, .upper]' result.jsonl)
	awk -F, -v OFS=, 'NR == FNR { drawn[$1]; next } $4 == "rare" { $4 = !($1 in drawn) ? "none" : seen++ ? "" : "one" } 1' \
		sample.csv predictions.csv >edited
	mv edited predictions.csv
	estimate --by topic
	holds '.status == "met" and .by == "topic"' "says(\"no interval for '', 'none' and 'one'\")" \
		'[.metrics.estimates[] | select(.label == "cat" and (.group | test("one"))) | [.group, .n, .lower]] == [["none", 0, null], ["one", 1, null]]' \
		"[.metrics.estimates[] | select(.group == \"usual\") | .estimate, .lower, .upper] == $usual"
	contains "$(lt-cert-report result.jsonl)" "(blank): cat"
	refused "'colour'" estimate --by colour
}

@test "a machine with no answer for some items, or for any, keeps them in the count" {
	flat
	edit predictions.csv 'NR % 10 == 0 { $2 = "" }'
	draw 2000
	estimate
	holds '.metrics.estimates[0] | .machine_only == 0.9 and .estimate == 1'
	estimate --estimand accuracy
	holds '.metrics.estimates | map(.estimate)[:3] == [0.9, 1, 0.9]'
	scores
	edit predictions.csv '{ $2 = "" }'
	draw 100
	for estimand in prevalence mean accuracy; do
		estimate --estimand $estimand
		holds '.status == "met"' "$sound" '.metrics.estimates[0].weight == 0'
	done
}

@test "accuracy, precision, recall and F1 of a whole corpus are those that awk counts" {
	corpus 600
	draw 600
	estimate --estimand accuracy
	read -r right both said truly < <(paste -d, truth.csv predictions.csv |
		awk -F, 'NR > 1 { r += $2 == $4; b += $2 $4 == "catcat"; s += $4 == "cat"; t += $2 == "cat" } END { print r, b, s, t }')
	holds "$sound" '.metrics.estimates | map(.measure)[:4] == ["accuracy", "precision", "recall", "f1"]' \
		".metrics.estimates | map(.estimate) | (.[0] | near($right / 600)) and (.[1] | near($both / $said))
			and (.[2] | near($both / $truly)) and (.[3] | near(2 * $both / ($said + $truly)))"
}

@test "a mean undoes the machine's bias, and says what scale it assumes" {
	scores
	draw 300
	estimate --estimand mean
	holds '.metrics.estimates[0] | (.machine_only | near(0.55)) and .lower < 0.45 and 0.45 < .upper and .upper < 0.47' \
		'says("lie from 0 to 1")'
	narrow=$(jq .metrics.widest result.jsonl)
	estimate --family continuous --min-value 0 --max-value 10
	holds '.estimand == "mean"' ".metrics.widest > 2 * $narrow" 'says("lie from") | not'
	refused "use --estimand mean" estimate --family continuous --estimand prevalence
	edit sample.csv '$3 == 4 { $2 = "high" }'
	refused "sample.csv:5: expected a number" estimate --estimand mean
}

@test "the statement keeps an interval that is narrow beside its ends" {
	scores
	edit predictions.csv '{ $2 += 5000 }'
	edit truth.csv '{ $2 += 5000 }'
	draw 300
	estimate --estimand mean
	holds '.metrics.estimates[0] as $e | .statement | capture("between (?<a>.*) and (?<b>.*)[.] The estimate") | map_values(tonumber)
		| .a <= $e.lower and $e.upper <= .b and .b - .a < 1.2 * ($e.upper - $e.lower)'
}

@test "a scale of words has a mean by place, and sets have a share for each member" {
	corpus 300
	draw 300
	estimate --estimand mean --scheme-labels fox,dog,cat
	holds ".metrics.estimates[0].estimate | near($(awk '{ sum += /fox/ + 2 * /dog/ + 3 * /cat/ } END { print sum }' truth.csv) / 300)"
	seq 100 | jq -c '{id: ., label: [["a"], ["a", "b"], [], []][. % 4]}' >sets.jsonl
	lt-ppi --labels sets.jsonl sets.jsonl >result.jsonl
	holds '.metrics.estimates | map([.label, .estimate, .machine_only]) == [["a", 0.5, 0.5], ["b", 0.25, 0.25]]'
	refused "numbers" lt-ppi --estimand mean --labels sets.jsonl sets.jsonl
}

@test "skipped draws, blank or deleted, widen an interval by their worst case" {
	flat
	draw 200
	cp sample.csv whole.csv
	for skip in '$2 = ""' next; do
		cp whole.csv sample.csv
		edit sample.csv "\$3 <= 20 { $skip }"
		estimate --max-width 0.05
		holds '.status == "insufficient" and .metrics.sample.gaps == 20 and .labels_used == 180' \
			'.metrics.estimates[0].lower < 0.9' 'says("must be answered first")' 'says("20 skipped draws")'
	done
}

@test "top-ups count when answered, at their worst when skipped, and not at all when none is" {
	corpus 5000
	draw 200 --by topic --min-per-group 30
	cp sample.csv whole.csv
	estimate --by topic
	holds '.method == "horvitz_thompson"' '.metrics.estimates[0] | .group == "rare" and .n == 30' "$sound"
	rare=$(jq '.metrics.estimates[0] | .upper - .lower' result.jsonl)
	edit sample.csv '$3 == "" && ++seen <= 5 { $2 = "" }'
	estimate --by topic
	holds '.metrics.sample.gaps == 5' ".metrics.estimates[0] | .n == 25 and .upper - .lower > $rare"
	edit sample.csv '$3 == "" { $2 = "" }'
	estimate --by topic
	holds '.method == "ppi++" and .labels_used == 200 and .metrics.sample.gaps == 0'
	cp whole.csv sample.csv
	edit sample.csv '$3 > 150 { $2 = "" }'
	estimate
	holds '.method == "ppi++" and .labels_used == 150' 'says("once the last draw is answered")'
}

@test "top-ups are left out if the last draws were deleted, since their pi is then untrue" {
	corpus 5000
	draw 1000 --uncertain
	edit sample.csv '$3 > 200 { next }'
	estimate --estimand accuracy
	holds '.method == "ppi++" and .labels_used == 200' 'says("rows are missing")'
}

@test "a user's own unequal pi weighs the items, and a bad one is refused with its row" {
	corpus 3000
	awk -F, 'NR == 1 { print $0 ",pi" } NR > 1 && NR <= 601 { print $0 ",1" } NR > 601 && NR % 10 == 0 { print $0 ",0.1" }' \
		truth.csv >whole.csv
	cp whole.csv sample.csv
	estimate --estimand accuracy
	# Hajek's ratio. The plain mean of these labels is about 0.64.
	want=$(awk -F, 'NR == FNR { said[$1] = $2; next } FNR > 1 { all += 1 / $3; right += ($2 == said[$1]) / $3 }
		END { printf "%.12f", right / all }' predictions.csv sample.csv)
	holds '.method == "horvitz_thompson"' ".metrics.estimates[0].human_only | near($want)" 'says("rows are missing") | not'
	edit sample.csv '$3 == 1 && NR % 2 || $3 < 1 && NR % 2 { next }'
	estimate
	holds 'says("about 1,500 of the 3,000 items")'
	for pi in 0 1.5 ''; do
		cp whole.csv sample.csv
		edit sample.csv "NR == 7 { \$3 = \"$pi\" }"
		refused "sample.csv:7: column 'pi'" estimate
	done
}

@test "labels that are plainly not a random sample are refused" {
	corpus
	head -200 truth.csv >sample.csv
	refused "not a random sample" estimate
}

@test "a cascade's label is that of its rule, or else of its last source" {
	corpus 6000
	two_sources
	draw 2000 --source small
	refused "'large' and 'small'" estimate
	estimate --cascade small,large --estimand accuracy
	holds '.metrics.estimates[0].estimate == 1' 'says("Give the rule with --result")'
	lt-split sample.csv -o sample.csv
	lt-certify --error 0.1 --cascade small,large --labels sample.csv predictions.csv >rule.jsonl
	lt-export --result rule.jsonl predictions.csv -o export.csv
	estimate --result rule.jsonl
	holds '.cascade == ["small", "large"]' 'says("Give the rule") | not' \
		".metrics.estimates[0].machine_only | near($(column_of export.csv machine_label | grep -c cat) / 6000)"
	refused "the rule is for the sources" estimate --result rule.jsonl --source large
	edit predictions.csv 'NR == 2 { $3 = 0.1 }'
	refused "made for other predictions" estimate --result rule.jsonl
}

@test "a stored index gives the result of the predictions, if it has the groups" {
	corpus
	draw 300
	estimate --by topic
	lt-scan --by topic predictions.csv -o grouped
	lt-ppi --by topic --labels sample.csv grouped | cmp - result.jsonl
	estimate
	lt-ppi --labels sample.csv grouped | cmp - result.jsonl
	lt-scan predictions.csv -o plain
	refused "--by" lt-ppi --by topic --labels sample.csv plain
}

@test "two schemas need --schema, and unknown ids are counted, in every estimator" {
	corpus 200
	draw 100
	sed '1s/$/,schema/; 2,$s/.*/&,kind\n&,tone/' predictions.csv >two.csv
	sed '3s/^i/x/' sample.csv >unknown.csv
	for program in lt-ppi lt-alttest lt-dist "lt-budget --human-labels 50"; do
		read -ra command <<<"$program"
		refused "'kind' and 'tone'" "${command[@]}" --labels sample.csv two.csv
		"${command[@]}" --schema tone --labels sample.csv two.csv >result.jsonl
		holds '.schema == "tone" and .predictions.items == 200'
		refused "unknown.csv:3: 1 labelled id is not" "${command[@]}" --labels unknown.csv predictions.csv
	done
}

@test "people's spellings are the scheme's, and a slip is refused or noted" {
	flat 200 positive
	draw 100
	edit sample.csv 'NR % 2 { $2 = "Positive " }'
	estimate
	holds '.metrics.estimates | map([.label, .estimate]) == [["positive", 1]]'
	edit sample.csv 'NR == 4 { $2 = "postive" }'
	estimate
	holds "says(\"'postive' (nearest: 'positive')\")"
	refused "sample.csv:4: 'postive'" estimate --scheme-labels positive,negative
}

@test "a group whose thinly sampled part was missed gets an interval that allows for it" {
	# Of 360 French items, 160 are in small topics that are topped up, and 10% yes; 200 are 80% yes.
	awk 'BEGIN {
		print "id,label,topic,lang" >"predictions.csv"
		print "id,label" >"truth.csv"
		for (i = 0; i < 20000; i++) {
			print i ",no," (i < 60 ? "a" : i < 160 ? "b" : "big") "," (i < 360 ? "fr" : "en") >"predictions.csv"
			print i "," (i % 10 < (i < 160 ? 1 : 8) ? "yes" : "no") >"truth.csv"
		}
	}'
	for seed in $(seq 40); do
		draw 100 --seed "$seed" --by topic --min-per-group 30
		lt-ppi --confidence 0.95 --by lang --labels sample.csv predictions.csv
	done >result.jsonl
	# At 95%, 7 misses of 40 come about 3 times in 1,000 (binomial). Ignoring the thin part misses 14.
	holds '[$all[].metrics.estimates[] | select(.group == "fr" and .label == "yes" and (.lower > 176 / 360 or .upper < 176 / 360))] | length < 7'
}

@test "no sample is worth more labels than the corpus has" {
	corpus
	draw 900
	lt-ppi --labels sample.csv predictions.csv >result.jsonl
	holds 'all(.metrics.estimates[]; .effective_n > 900 and .effective_n < 2000)'
}

@test "a scale that mixes numbers and words has no mean" {
	flat 50 1
	refused "mixes numbers and words" lt-ppi --estimand mean --scheme-labels 0,1,unsure --labels truth.csv predictions.csv
}
