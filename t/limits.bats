# Input past each limit of the manual is refused quickly, in bounded memory. Much of it here has no end.
# shellcheck disable=SC2016,SC2154 # awk programs; bats sets $output and $stderr
load helpers

# confined COMMAND...: with 400 MB of address space and 10 s of processor time. The clock allows for a busy machine.
confined() (
	ulimit -v 400000 -t 10
	exec timeout 60 "$@"
)

# stopped TEXT COMMAND...
stopped() {
	[[ $(ldd "$(command -v lt-scan)") != *libasan* ]] || skip "AddressSanitizer cannot run under ulimit -v"
	refused "$1" confined "${@:2}"
}

# endless TEXT: the text over and over, on one line.
endless() {
	yes -- "$1" | tr -d '\n'
}

SCAN=(lt-scan --threads 2 -o index)

@test "a record of 64 MiB, in a header, a row, a quoted cell, JSONL or gzip" {
	local limit="a record is longer than the limit of 64 MiB"
	stopped "input:1: $limit" "${SCAN[@]}" </dev/zero
	stopped "input:2: $limit" "${SCAN[@]}" < <(echo id,label && endless xxxxxxx,)
	stopped "input:2: $limit" lt-resolve < <(printf 'id,label\n1,"' && yes 'a line of some length, of which there is no end')
	stopped "input:2: $limit" "${SCAN[@]}" < <(echo '{"id":1,"label":"a"}' && endless '{"id":1}')
	head -c 8M /dev/zero | tr '\0' x | gzip -1 >member.gz
	stopped "input:1: $limit" "${SCAN[@]}" < <(while cat member.gz; do :; done)
}

@test "100,000 columns or keys" {
	stopped "input:1: more columns than the limit of 100000" "${SCAN[@]}" < <(printf id,label && endless ,,,,,,,, | head -c 20M)
	stopped "input:1: more keys than the limit of 100000" "${SCAN[@]}" < <(printf '{' && endless '"a":1,' | head -c 60M && echo '"id":1}')
	stopped "more keys than the limit of 100000" "${SCAN[@]}" < <(seq inf | sed 's/.*/{"id":&,"label":"a","&":1}/')
}

@test "JSON 64 deep" {
	stopped "input:1: JSON is nested deeper than the limit of 64" "${SCAN[@]}" < <(printf '{"id":' && endless '[[[[[[[[' | head -c 30M)
}

@test "10,000 sources and schemas, and 1,000,000 groups" {
	local limit="more than the limit of 10000 sources and schemas, or of 1000000 groups"
	stopped "$limit" "${SCAN[@]}" < <(echo source,id,label && seq inf | sed 's/$/,1,a/')
	stopped "$limit" "${SCAN[@]}" --by id < <(echo id,label && seq inf | sed 's/$/,a/')
}

@test "a config's size, values, depth, aliases and lists" {
	stopped "the file is larger than the limit of 16 MiB" lt-plan --config /dev/zero
	{ printf '[' && endless a, | head -c 15M || true; } >study.yaml
	stopped "study.yaml:1: with any aliases written out, there are more values than the limit of 1,000,000" lt-plan --config study.yaml
	head -c 15M /dev/zero | tr '\0' '[' >study.yaml
	stopped "study.yaml:1: the nesting is deeper than the limit of 64" lt-plan --config study.yaml
	seq 40 | awk 'BEGIN { print "- &0 x" } { print "- &" $1 " [*" $1 - 1 ", *" $1 - 1 "]" }' >study.yaml
	stopped "study.yaml:19: with any aliases written out, there are more values than the limit" lt-plan --config study.yaml
	for list in annotation_schemes sources contracts; do
		{
			printf '%s\n' 'annotation_schemes: [{name: s, annotation_type: radio}]' 'sources: [{id: a, predictions_file: p.csv}]' \
				'contracts: [{kind: ppi}]' | grep -v "^$list"
			echo "$list:" && seq 10001 | sed 's/.*/- {id: a&}/'
		} >study.yaml
		stopped "'$list' must have from 1 to 10000 entries" lt-plan --config study.yaml
	done
}

@test "a result's length and depth" {
	stopped "input:1: a record is longer than the limit of 64 MiB" lt-cert-report </dev/zero
	stopped "maximum parsing depth reached" lt-cert-report < <(endless '[[[[[[[[' | head -c 30M)
}

@test "a log's depth and record, and a long file that is no log" {
	yes '' | head -c 50M >looks.log || true
	stopped "looks.log:1: this is not a log of looks" lt-looks looks.log
	{ printf '{"entry":1,"previous":"%064d","format":1,"a":' 0 && head -c 30M /dev/zero | tr '\0' '[' && echo; } >looks.log
	stopped "looks.log:1: entry 1 was edited: it is not JSON" lt-looks looks.log
	: >looks.log
	ln -s /dev/zero looks.log.head
	stopped "looks.log:1: every entry was removed" lt-looks looks.log
}

@test "an index that claims more than it holds" {
	printf '\x89LTINDEX\1\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F{}' >huge
	stopped "huge: the index is damaged or cut short" "${SCAN[@]}" huge
}
