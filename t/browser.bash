# Chromium, driven by its DevTools protocol over a pair of pipes. It opens only the files that a test gives it.
# shellcheck disable=SC2016 # jq expands its own $

open_browser() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync '--host-resolver-rules=MAP * ~NOTFOUND')
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	mkfifo to-browser from-browser
	HOME=$PWD timeout 120 chromium "${flags[@]}" --user-data-dir="$PWD/profile" --remote-debugging-pipe \
		3<to-browser 4>from-browser >browser.log 2>&1 &
	browser=$!
	exec 7>to-browser 8<from-browser
	local target
	target=$(tell Target.createTarget '{"url": "about:blank"}' | jq -c '{targetId, flatten: true}')
	session=$(tell Target.attachToTarget "$target" | jq -r .sessionId)
	tell Network.enable >/dev/null
	tell Page.enable >/dev/null
}

# Chromium ends when its pipe does.
close_browser() {
	[ -n "${browser:-}" ] || return 0
	exec 7>&- 8<&-
	wait "$browser" || true
}

# await TEXT: prints the next message that holds the text. Those before it go to events.jsonl.
await() {
	local message
	while read -r -d '' -u 8 message; do
		[[ $message == *"$1"* ]] && printf '%s\n' "$message" && return
		printf '%s\n' "$message" >>events.jsonl
	done
	cat browser.log >&2
	false
}

send() {
	printf '{"id": 1, "method": "%s", "params": %s%s}\0' "$1" "${2:-"{}"}" "${session:+, \"sessionId\": \"$session\"}" >&7
}

# tell METHOD [PARAMETERS]: prints the result.
tell() {
	send "$@"
	await '{"id":1,' | jq -c '.result // error'
}

# visit FILE WIDTH: loads it in a window of so many pixels.
visit() {
	tell Emulation.setDeviceMetricsOverride "{\"width\": $2, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}" >/dev/null
	: >events.jsonl
	send Page.navigate "$(jq -nc --arg path "$PWD/$1" '{url: "file://\($path | split("/") | map(@uri) | join("/"))"}')"
	await '"method":"Page.loadEventFired"' >/dev/null
	grep -q '^{"id":1,' events.jsonl || await '{"id":1,' >/dev/null
}

# requests: the last part of each address that the page has asked for, on one line.
requests() {
	jq -rs 'map(select(.method == "Network.requestWillBeSent") | .params.request.url | sub(".*/"; "")) | join(" ")' events.jsonl
}

# in_page EXPRESSION: its value in JavaScript, where all(SELECTOR) is an array of elements.
in_page() {
	tell Runtime.evaluate "$(jq -nc --arg code "$1" \
		'{expression: "(all => \($code))(selector => [...document.querySelectorAll(selector)])", returnByValue: true}')" |
		jq -rc 'if .exceptionDetails then error else .result.value end'
}
