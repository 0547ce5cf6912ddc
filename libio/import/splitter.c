#include "libio/import/splitter.h"

#include "libio/json.h"

enum { BATCH_BYTES = 256 << 10 };

/* What stops a step: the end of the bytes that have been read, or a fault. */
static const char starved[] = "the JSON is cut short; is a bracket or a quote left open?",
                  invalid[] = "this is not valid JSON",
                  too_deep[] = "JSON is nested deeper than the limit of 64",
                  too_long[] =
                      "a record is longer than the limit of 64 MiB; is a bracket or a quote left open?";

struct lt_splitter {
	LtInput *input;
	struct lt_descent descent;
	GString *pending; /* read, but not yet in a batch */
	size_t line;      /* where pending starts */
	bool ended, has_value;

	size_t depth;
	char closers[LT_SPLIT_DEPTH];
	enum { AFTER_BRACKET, AFTER_VALUE, AFTER_COMMA } place;
	GString *section;
	bool in_section;
};

struct cursor {
	const char *at, *end;
};

struct lt_batch lt_batch_new(void)
{
	return (struct lt_batch){ .records = g_array_new(FALSE, FALSE, sizeof(struct lt_record)),
		.bytes = g_string_new(NULL),
		.sections = g_string_chunk_new(1024) };
}

void lt_batch_clear(struct lt_batch *batch)
{
	g_array_unref(batch->records);
	g_string_free(batch->bytes, TRUE);
	g_string_chunk_free(batch->sections);
}

LtSplitter *lt_splitter_new(LtInput *input, struct lt_descent descent)
{
	LtSplitter *splitter = g_new(LtSplitter, 1);
	*splitter = (LtSplitter){ input, descent, g_string_new(NULL), 1, .section = g_string_new(NULL) };
	return splitter;
}

void lt_splitter_free(LtSplitter *splitter)
{
	g_string_free(splitter->pending, TRUE);
	g_string_free(splitter->section, TRUE);
	g_free(splitter);
}

enum { PLAIN, SPACE, COMMA, QUOTE, OPENER, CLOSER };

static inline unsigned class_of(char byte)
{
	static const unsigned char classes[256] = { [' '] = SPACE,
		['\t'] = SPACE,
		['\n'] = SPACE,
		['\r'] = SPACE,
		[','] = COMMA,
		['"'] = QUOTE,
		['['] = OPENER,
		['{'] = OPENER,
		[']'] = CLOSER,
		['}'] = CLOSER };
	return classes[(unsigned char)byte];
}

/* Whether anything follows the space. */
static inline bool pass_space(struct cursor *cursor)
{
	while (cursor->at < cursor->end && class_of(*cursor->at) == SPACE)
		cursor->at++;
	return cursor->at < cursor->end;
}

/* From an opening quote to just past the closing one, or NULL. */
static inline const char *string_end(const char *at, const char *end)
{
	while ((at = lt_find_byte(at + 1, end, '"')) < end) {
		const char *slashes = at;
		while (slashes[-1] == '\\')
			slashes--;
		if ((at - slashes) % 2 == 0)
			return at + 1;
	}
	return NULL;
}

static const char *pass_nested(struct cursor *cursor)
{
	size_t depth = 0;
	for (const char *at = cursor->at, *end = cursor->end; at && at < end;) {
		unsigned class = class_of(*at);
		at = class == QUOTE ? string_end(at, end) : at + 1;
		if (class < QUOTE)
			continue;
		if (class == OPENER && ++depth > LT_JSON_DEPTH)
			return too_deep;
		depth -= class == CLOSER;
		if (depth == 0 && at) {
			cursor->at = at;
			return NULL;
		}
	}
	return starved;
}

static const char *pass_value(struct cursor *cursor, bool ended)
{
	unsigned class = class_of(*cursor->at);
	if (class != PLAIN)
		return class == QUOTE || class == OPENER ? pass_nested(cursor) : invalid;
	while (cursor->at < cursor->end && class_of(*cursor->at) == PLAIN)
		cursor->at++;
	return cursor->at < cursor->end || ended ? NULL : starved;
}

static bool has_sound_escapes(struct lt_text string)
{
	if (lt_find_byte(string.at, string.at + string.length, '\\') == string.at + string.length)
		return true;
	struct lt_json json = { 0 };
	bool sound = !lt_json_parse(&json, string);
	lt_json_clear(&json);
	return sound;
}

static const char *pass_key(struct cursor *cursor, struct lt_text *key)
{
	const char *start = cursor->at;
	if (*start != '"')
		return invalid;
	if (!(cursor->at = string_end(start, cursor->end)))
		return starved;
	struct lt_text quoted = { start, (size_t)(cursor->at - start) };
	*key = (struct lt_text){ start + 1, quoted.length - 2 };
	if (!pass_space(cursor))
		return starved;
	if (*cursor->at++ != ':' || !has_sound_escapes(quoted))
		return invalid;
	return pass_space(cursor) ? NULL : starved;
}

static void enter(LtSplitter *splitter, char opener, struct lt_text key)
{
	splitter->closers[splitter->depth++] = opener == '[' ? ']' : '}';
	splitter->place = AFTER_BRACKET;
	splitter->in_section = key.at;
	splitter->section->len = 0;
	if (key.at)
		lt_json_unescape(splitter->section, key);
}

/* Passes a bracket, a comma or a record. If it is stopped, the splitter is as it was. */
static const char *step(LtSplitter *splitter, struct cursor *cursor, struct lt_record *record)
{
	char closer = splitter->depth ? splitter->closers[splitter->depth - 1] : '\0';
	if (closer && *cursor->at == closer && splitter->place != AFTER_COMMA) {
		cursor->at++;
		splitter->depth--;
		splitter->in_section = false;
		splitter->place = AFTER_VALUE;
		return NULL;
	}
	if (closer && splitter->place == AFTER_VALUE) {
		if (*cursor->at++ != ',')
			return invalid;
		splitter->place = AFTER_COMMA;
		return NULL;
	}
	const char *stop = closer == '}' ? pass_key(cursor, &record->key) : NULL, *start = cursor->at;
	if (stop)
		return stop;
	if (splitter->depth < LT_SPLIT_DEPTH && class_of(*start) == OPENER &&
	    strchr(splitter->descent.enters[splitter->depth], *start)) {
		enter(splitter, *cursor->at++, record->key);
		return NULL;
	}
	if ((stop = pass_value(cursor, splitter->ended)))
		return stop;
	record->text = (struct lt_text){ start, (size_t)(cursor->at - start) };
	splitter->place = AFTER_VALUE;
	return NULL;
}

/* Takes all that it can of the batch's bytes. Returns what stopped it, or NULL if nothing is left. */
static const char *split(LtSplitter *splitter, struct lt_batch *batch)
{
	struct cursor cursor = { batch->bytes->str, batch->bytes->str + batch->bytes->len };
	const char *stop = NULL, *section = NULL;
	while (!stop && pass_space(&cursor)) {
		struct lt_text rest = { cursor.at, (size_t)(cursor.end - cursor.at) };
		if (splitter->depth == 0 && lt_text_starts(rest, LT_UTF8_MARK)) {
			cursor.at += strlen(LT_UTF8_MARK);
			continue;
		}
		struct lt_record record = { 0 };
		splitter->has_value = true;
		if ((stop = step(splitter, &cursor, &record)))
			cursor.at = rest.at;
		if (!splitter->in_section)
			section = NULL;
		else if (!section)
			section = g_string_chunk_insert(batch->sections, splitter->section->str);
		record.section = section;
		if (record.text.at)
			g_array_append_val(batch->records, record);
	}
	batch->block = (struct lt_block){ { batch->bytes->str, (size_t)(cursor.at - batch->bytes->str) },
		splitter->line };
	return stop;
}

/* A record that has not ended is scanned again from its start, so the bytes are doubled each time. */
static bool read_more(LtSplitter *splitter, GString *bytes, GError **error)
{
	size_t length = MAX(MIN(bytes->len, LT_MAX_RECORD - bytes->len), BATCH_BYTES);
	gssize got = lt_input_read(splitter->input, bytes, length, error);
	splitter->ended = got == 0;
	return got >= 0;
}

bool lt_splitter_next(LtSplitter *splitter, struct lt_batch *batch, GError **error)
{
	const char *name = lt_input_name(splitter->input), *stop = NULL;
	GString *bytes = batch->bytes;
	bytes->len = 0;
	lt_append(bytes, lt_text_in(splitter->pending));
	g_array_set_size(batch->records, 0);
	g_string_chunk_clear(batch->sections);
	do {
		if (bytes->len > LT_MAX_RECORD)
			return lt_fail(error, "%s:%zu: %s", name, splitter->line, too_long);
		if (!splitter->ended && !read_more(splitter, bytes, error))
			return false;
		stop = split(splitter, batch);
	} while (batch->block.text.length == 0 && stop == starved && !splitter->ended);

	splitter->pending->len = 0;
	lt_append(splitter->pending, lt_text_after(lt_text_in(bytes), batch->block.text.length));
	splitter->line += lt_count_byte(batch->block.text, '\n');
	if (batch->block.text.length > 0)
		return true;
	/* Text in UTF-16 stops the splitter at its first NUL. */
	if (stop && bytes->str[0] == '\0')
		return lt_check_utf8(&(struct lt_layout){ .file = name },
		    (struct lt_block){ { bytes->str, 1 }, splitter->line }, error);
	if (stop || splitter->depth > 0)
		return lt_fail(error, "%s:%zu: %s", name, splitter->line, stop ? stop : starved);
	return !splitter->has_value && lt_fail(error, "%s: the file is empty", name);
}
