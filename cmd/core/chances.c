#include "cmd/core/chances.h"

#include "libio/json.h"

/* Rounded probabilities add up to 1 only so nearly. */
static const double rounding = 0.02;
static const uint64_t nobodys_class = 0;

/* What the key at one place of the last row stood for. Rows mostly have the same keys. */
struct key {
	char *escaped;
	bool is_chance;   /* it is p_ and a class */
	bool is_stranger; /* it is p_ and something else: a class that nobody gave, or a field such as p_value
	                   */
	uint64_t label;
};

struct lt_chance_reader {
	const LtSubject *subject;
	struct lt_json json;
	GArray *keys;
};

static void clear_key(void *key)
{
	g_free(((struct key *)key)->escaped);
}

LtChanceReader *lt_chance_reader_new(const LtSubject *subject)
{
	LtChanceReader *reader = g_new(LtChanceReader, 1);
	*reader = (LtChanceReader){ subject, { 0 }, g_array_new(FALSE, TRUE, sizeof(struct key)) };
	g_array_set_clear_func(reader->keys, clear_key);
	return reader;
}

void lt_chance_reader_free(LtChanceReader *reader)
{
	lt_json_clear(&reader->json);
	g_array_unref(reader->keys);
	g_free(reader);
}

static const struct key *key_at(LtChanceReader *reader, guint place, struct lt_text escaped)
{
	g_array_set_size(reader->keys, MAX(reader->keys->len, place + 1));
	struct key *key = &g_array_index(reader->keys, struct key, place);
	if (key->escaped && lt_text_equal(escaped, lt_text_of(key->escaped)))
		return key;
	g_autoptr(GString) name = g_string_new(NULL);
	lt_json_unescape(name, escaped);
	g_free(key->escaped);
	key->escaped = g_strndup(escaped.at, escaped.length);
	const char *header = g_strstrip(name->str);
	bool has_prefix = g_ascii_tolower(header[0]) == 'p' && header[1] && strchr("_- ", header[1]);
	key->is_chance = has_prefix && lt_judge_class(reader->subject->judge, header + 2, &key->label);
	key->is_stranger = has_prefix && !key->is_chance;
	return key;
}

G_NORETURN static void reject_row(
    const LtSubject *subject, const struct lt_item *item, const struct lt_kept *kept, const char *cause)
{
	if (kept->file)
		lt_die("%s:%zu: %s", kept->file, kept->line, cause);
	lt_die("%s: id %s: %s", subject->cascade->file, lt_q(item->first->id), cause);
}

static double read_columns(
    LtChanceReader *reader, const struct lt_item *item, const struct lt_kept *kept, GArray *chances)
{
	struct lt_text row = lt_text_of(kept->row);
	double total = 0, strangers = 0;
	if (lt_json_parse(&reader->json, row))
		reject_row(reader->subject, item, kept, "the index is damaged; make it again with lt-scan");
	for (unsigned i = 1; i + 1 < reader->json.count; i += 2) {
		const struct key *key = key_at(reader, i / 2, lt_token_text(row, &reader->json.tokens[i]));
		struct lt_text text = lt_text_trim(lt_token_text(row, &reader->json.tokens[i + 1]));
		struct lt_chance chance = { key->label, 0 };
		if (key->is_stranger && lt_parse_number(text, &chance.probability) && chance.probability > 0)
			strangers += chance.probability;
		if (!key->is_chance || text.length == 0)
			continue;
		if (!lt_parse_number(text, &chance.probability) || chance.probability < 0 ||
		    chance.probability > 1 + rounding)
			reject_row(reader->subject, item, kept,
			    g_strdup_printf("column %s: expected a probability from 0 to 1, got %s%s",
			        lt_q(key->escaped), lt_quote(text),
			        chance.probability < 0 ? "; for log-probabilities, take exp()"
			            : chance.probability > 1 || memchr(text.at, '%', text.length)
			            ? "; for percentages, divide by 100"
			            : ""));
		if (chance.probability > 0)
			g_array_append_val(chances, chance);
		total += chance.probability;
	}
	if (total > 1 + rounding)
		reject_row(reader->subject, item, kept,
		    g_strdup_printf("the p_ columns add up to %.4g, which is more than 1", total));
	/* The other p_ columns are classes if they complete the distribution. */
	if (total > 0 && fabs(total + strangers - 1) < fabs(total - 1) && total + strangers <= 1 + rounding) {
		g_array_append_val(chances, ((struct lt_chance){ nobodys_class, strangers }));
		total += strangers;
	}
	return total;
}

enum lt_chances_from lt_read_chances(LtChanceReader *reader, const struct lt_item *item, GArray *chances)
{
	const LtSubject *subject = reader->subject;
	size_t tier;
	const struct lt_entry *entry = lt_subject_find(subject, item, &tier);
	g_array_set_size(chances, 0);
	double total =
	    entry ? read_columns(reader, item, lt_kept_row(subject->cascade, tier, item), chances) : 0;
	struct lt_chance rest = { entry && total == 0
		    ? lt_judge_machine(subject->judge, tier, item, entry).label
		    : nobodys_class,
		1 - total };
	if (total < 1 - rounding)
		g_array_append_val(chances, rest);
	for (guint i = 0; total >= 1 - rounding && i < chances->len; i++)
		g_array_index(chances, struct lt_chance, i).probability /= total;
	return !entry              ? LT_FROM_NO_ANSWER
	    : total == 0           ? LT_FROM_LABEL
	    : total < 1 - rounding ? LT_FROM_SOME_COLUMNS
	                           : LT_FROM_COLUMNS;
}
