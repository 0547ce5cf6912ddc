/* Verifying a chain, and telling one kind of damage from another. Every entry starts the same way, so only
 * the first line, and a last one that the record does not vouch for, are parsed as JSON. */
#include "libio/log-chain.h"

#define BEFORE_HASH ",\"previous\":\""
enum { MOST_DIGITS = 9 };

#define refuse(chain, place, error, format, ...)                                                \
	lt_fail(error, "%s:%zu: " format "; put the log back from a backup or version control", \
	    (chain)->path, (size_t)(place) + 1, ##__VA_ARGS__)

/* What a line says of its place in the chain. */
struct claim {
	size_t number; /* 0 if the line does not start as an entry */
	const char *previous;
};

static struct claim claim_at(const struct lt_chain *chain, size_t place)
{
	const struct claim none = { 0, "" };
	struct lt_text rest = lt_chain_at(chain, place)->line;
	if (!lt_text_starts(rest, LT_ENTRY_START))
		return none;
	rest = lt_text_after(rest, strlen(LT_ENTRY_START));
	size_t number = 0, digits = 0;
	for (; digits < MIN(rest.length, MOST_DIGITS) && g_ascii_isdigit(rest.at[digits]); digits++)
		number = 10 * number + (size_t)(rest.at[digits] - '0');
	rest = lt_text_after(rest, digits);
	size_t quote = strlen(BEFORE_HASH) + LT_HASH_DIGITS;
	if (!lt_text_starts(rest, BEFORE_HASH) || rest.length <= quote || rest.at[quote] != '"')
		return none;
	return (struct claim){ number, rest.at + strlen(BEFORE_HASH) };
}

static bool is(const struct lt_hash *hash, const char *digits)
{
	return strncmp(hash->hex, digits, LT_HASH_DIGITS) == 0;
}

/* The first place from `from` on of a line with this number, or the chain's length. */
static size_t find_number(const struct lt_chain *chain, size_t from, size_t number)
{
	while (from < chain->links->len && claim_at(chain, from).number != number)
		from++;
	return from;
}

static bool looks_like_a_log(const struct lt_chain *chain)
{
	for (size_t place = 0; place < chain->links->len; place++)
		if (claim_at(chain, place).number > 0)
			return true;
	g_autofree char *start =
	    g_strconcat(LT_ENTRY_START "1" BEFORE_HASH, lt_chain_hash_before(chain, 0)->hex, NULL);
	return chain->links->len == 0 &&
	    memcmp(chain->torn.at, start, MIN(chain->torn.length, strlen(start))) == 0;
}

static json_int_t format_of(const struct lt_chain *chain)
{
	json_auto_t *first = chain->links->len > 0 ? lt_parse_log_line(lt_chain_at(chain, 0)->line) : NULL;
	return json_object_get(first, "entry") ? json_integer_value(json_object_get(first, "format")) : 0;
}

static bool refuse_edited(const struct lt_chain *chain, size_t place, const char *evidence, GError **error)
{
	struct lt_text line = lt_chain_at(chain, place)->line;
	if (line.length > 0 && line.at[line.length - 1] == '\r')
		evidence = "its line end has become CRLF";
	return refuse(chain, place, error, "entry %zu was edited: %s", place + 1, evidence);
}

static bool refuse_removed(
    const struct lt_chain *chain, size_t place, size_t last, const char *evidence, GError **error)
{
	if (last == place + 1)
		return refuse(chain, place, error, "entry %zu was removed: %s", last, evidence);
	return refuse(chain, place, error, "entries %zu to %zu were removed: %s", place + 1, last, evidence);
}

static bool refuse_number(const struct lt_chain *chain, size_t place, struct claim claim, GError **error)
{
	if (claim.number == 0)
		return refuse(chain, place, error, "the log was edited: this line is not an entry");
	if (is(lt_chain_hash_before(chain, place), claim.previous))
		return refuse_edited(chain, place, "it has another number", error);
	size_t twin = claim.number <= place ? claim.number - 1 : find_number(chain, place + 1, claim.number);
	if (twin < chain->links->len)
		return refuse(chain, place, error, "entry %zu is duplicated: it is also on line %zu",
		    claim.number, twin + 1);
	size_t moved = find_number(chain, place + 1, place + 1);
	if (moved < chain->links->len)
		return refuse(chain, place, error, "the entries were reordered: entry %zu is on line %zu",
		    place + 1, moved + 1);
	g_autofree char *evidence = g_strdup_printf("this line has entry %zu", claim.number);
	return refuse_removed(chain, place, claim.number - 1, evidence, error);
}

/* A broken link has two ends. It is the later one that changed if the record vouches for the earlier, or if
 * mending its `previous` gives it the hash that it is known by. */
static bool previous_was_edited(const struct lt_chain *chain, const struct lt_record *record, size_t place)
{
	const struct lt_hash *before = lt_chain_hash_before(chain, place);
	if (place == 0 || (record->entries == place && is(before, record->last.hex)))
		return true;
	struct lt_text line = lt_chain_at(chain, place)->line;
	g_autoptr(GString) mended = g_string_new_len(line.at, (gssize)line.length);
	g_string_overwrite(mended, (size_t)(claim_at(chain, place).previous - line.at), before->hex);
	struct lt_hash hash = lt_hash_of(lt_text_in(mended));
	return is(
	    &hash, place + 1 < chain->links->len ? claim_at(chain, place + 1).previous : record->last.hex);
}

static bool verify_link(
    const struct lt_chain *chain, const struct lt_record *record, size_t place, GError **error)
{
	struct claim claim = claim_at(chain, place);
	if (claim.number != place + 1)
		return refuse_number(chain, place, claim, error);
	if (is(lt_chain_hash_before(chain, place), claim.previous))
		return true;
	if (previous_was_edited(chain, record, place))
		return refuse_edited(chain, place, "it has the wrong hash for what comes before it", error);
	return refuse_edited(chain, place - 1, "its hash is not the one in the next entry", error);
}

static bool verify_end(const struct lt_chain *chain, const struct lt_record *record, GError **error)
{
	size_t length = chain->links->len;
	if (record->entries > length) {
		g_autofree char *evidence = g_strdup_printf("%s, but %s records %zu",
		    length + chain->torn.length > 0 ? "the log ends here" : "the log is empty", record->path,
		    record->entries);
		return chain->torn.length > 0
		    ? refuse(chain, length, error, "entry %zu was cut short: %s", length + 1, evidence)
		    : refuse_removed(chain, length, record->entries, evidence, error);
	}
	if (record->entries > 0 && !is(lt_chain_hash_before(chain, record->entries), record->last.hex)) {
		g_autofree char *evidence = g_strconcat("its hash is not the one in ", record->path, NULL);
		return refuse_edited(chain, record->entries - 1, evidence, error);
	}
	if (record->entries == length)
		return true;
	json_auto_t *last = lt_parse_log_line(lt_chain_at(chain, length - 1)->line);
	return last || refuse_edited(chain, length - 1, "it is not JSON", error);
}

bool lt_chain_verify(const struct lt_chain *chain, const struct lt_record *record, GError **error)
{
	json_int_t format = format_of(chain);
	if (format > LT_LOG_FORMAT)
		return lt_fail(error,
		    "%s:1: the log is of format %" JSON_INTEGER_FORMAT
		    " and this labeltest reads format %d; upgrade it",
		    chain->path, format, LT_LOG_FORMAT);
	if (!looks_like_a_log(chain))
		return lt_fail(error, "%s:1: this is not a log of looks: no line is an entry; check the name",
		    chain->path);
	for (size_t place = 0; place < chain->links->len; place++)
		if (!verify_link(chain, record, place, error))
			return false;
	return verify_end(chain, record, error) &&
	    (chain->links->len == 0 || format == LT_LOG_FORMAT ||
	        refuse_edited(chain, 0, "it does not give the log's format", error));
}
