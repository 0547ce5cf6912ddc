#include "cmd/core/people.h"

#include <math.h>

#include "cmd/core/scan.h"
#include "libio/index-file.h"
#include "libstat/corpus.h"

G_NORETURN static void refuse_file(const struct lt_options *options, const GError *error)
{
	lt_die("%s%s", error->message,
	    options->reads_folders
	        ? "; a study reads every file in that folder, so move out any that is not a table of answers"
	        : "");
}

LtResponses *lt_load_responses(struct lt_options *options, const GPtrArray *files)
{
	const char *human = options->naming.name[LT_HUMAN];
	bool one_sheet = files->len == 0 && human && *human;
	if (one_sheet) {
		lt_allow_rescan(options);
		files = options->files;
	}
	LtResponses *responses = lt_responses_new();
	const struct lt_reading reading = lt_reading_for(options, one_sheet ? LT_SHEET : LT_LABELS);
	for (guint i = 0; i < files->len; i++) {
		const struct lt_file *file = files->pdata[i];
		for (guint p = 0; files != options->files && !human && p < options->files->len; p++)
			if (file->fd < 0 && lt_file_is(options->files->pdata[p], file->name))
				lt_warn(
				    "%s: these are the predictions too, so the machine is compared with itself; if they have a column of people's labels, name it with --column human=NAME",
				    file->name);
		GError *fault = NULL;
		g_autoptr(LtInput) input = lt_input_open(file, &fault);
		if (!input)
			refuse_file(options, fault);
		if (lt_is_stored_index(input))
			lt_die(
			    "%s: this is an index, which does not hold people's labels; give them with --labels",
			    file->name);
		g_autoptr(LtTable) table = lt_table_open(input, &reading, &fault);
		if (!table)
			refuse_file(options, fault);
		LT_TRY(lt_responses_read(responses, table, &error));
	}
	return responses;
}

LtKeymap *lt_responses_keys(const LtResponses *responses)
{
	LtKeymap *keys = lt_keymap_new(responses->rows->len / responses->people->len);
	for (guint i = 0; i < responses->rows->len; i++) {
		struct lt_response *response = &g_array_index(responses->rows, struct lt_response, i);
		lt_keymap_put(keys, response->key, response);
	}
	return keys;
}

/* All that sorting needs, so that it does not chase pointers. */
struct sortable {
	struct lt_key key;
	guint person; /* by name */
	const struct lt_response *row;
};

static int by_item(const void *left, const void *right)
{
	const struct sortable *a = left, *b = right;
	int order = lt_key_compare(a->key, b->key);
	return order                 ? order
	    : a->person != b->person ? (a->person < b->person ? -1 : 1)
	                             : (a->row > b->row) - (a->row < b->row);
}

/* By item, then by person, then from first to last. Keys are hashes, so their first bits deal the rows
 * evenly. Gives copies in that order, which every later pass reads without a cache miss. */
static struct lt_response *sort_rows(GPtrArray *rows, const GPtrArray *people)
{
	g_autoptr(GArray) by_name = lt_order_of_strings(people);
	g_autofree guint *place_of = g_new(guint, people->len);
	for (guint i = 0; i < people->len; i++)
		place_of[g_array_index(by_name, guint, i)] = i;
	enum { BUCKETS = 1 << 16 };
	g_autofree guint *starts = g_new0(guint, BUCKETS + 1);
	g_autofree guint16 *buckets = g_new(guint16, rows->len);
	for (guint i = 0; i < rows->len; i++) {
		struct lt_key key = ((const struct lt_response *)rows->pdata[i])->key;
		starts[buckets[i] = (guint16)((key.spare & 0xFF00) | key.hash >> 56)]++;
	}
	for (size_t bucket = 1; bucket <= BUCKETS; bucket++)
		starts[bucket] += starts[bucket - 1];
	g_autofree struct sortable *sorted = g_new(struct sortable, rows->len);
	for (guint i = 0; i < rows->len; i++) {
		const struct lt_response *row = rows->pdata[i];
		sorted[--starts[buckets[i]]] = (struct sortable){ row->key, place_of[row->person], row };
	}
	for (size_t bucket = 0; bucket < BUCKETS; bucket++)
		if (starts[bucket + 1] - starts[bucket] > 1)
			qsort(sorted + starts[bucket], starts[bucket + 1] - starts[bucket], sizeof *sorted,
			    by_item);
	struct lt_response *copies = g_new(struct lt_response, rows->len);
	for (guint i = 0; i < rows->len; i++) {
		__builtin_prefetch(sorted[MIN(i + 16, rows->len - 1)].row);
		__builtin_prefetch(&sorted[MIN(i + 16, rows->len - 1)].row->line);
		copies[i] = *sorted[i].row;
		rows->pdata[i] = &copies[i];
	}
	return copies;
}

static GPtrArray *rows_of_schema(const LtResponses *responses, const char *schema, bool may_lack)
{
	GPtrArray *rows = g_ptr_array_new();
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < responses->rows->len; i++) {
		struct lt_response *response = &g_array_index(responses->rows, struct lt_response, i);
		if (response->is_kept)
			continue;
		if (!*response->schema || g_str_equal(response->schema, schema))
			g_ptr_array_add(rows, response);
		else if (g_hash_table_add(seen, (char *)response->schema))
			g_ptr_array_add(others, (char *)response->schema);
	}
	/* A blank sample that names no schema may come with answers that name one. */
	bool adopts = others->len == 1 && g_str_equal(schema, LT_DEFAULT_SCHEMA);
	for (guint i = 0; adopts && i < rows->len; i++)
		adopts = ((const struct lt_response *)rows->pdata[i])->kind == LT_NO_LABEL;
	if ((adopts || rows->len == 0) && others->len > 0 && !may_lack) {
		g_ptr_array_set_size(rows, 0);
		if (!adopts)
			lt_die("%s: no labels are for the schema %s; they are for %s; see --schema",
			    g_array_index(responses->rows, struct lt_response, 0).file, lt_q(schema),
			    lt_q_list(others));
		for (guint i = 0; i < responses->rows->len; i++)
			if (!g_array_index(responses->rows, struct lt_response, i).is_kept)
				g_ptr_array_add(rows, &g_array_index(responses->rows, struct lt_response, i));
	}
	return rows;
}

/* What each file is, beside files with numbered draws. */
struct file_use {
	bool has_design; /* draws, or top-ups of them */
	bool strays;     /* it answers some item that was not requested */
};

struct gathering {
	LtPeople *people;
	struct file_use *files;
};

static bool is_request(const struct gathering *gathering, const struct lt_response *row)
{
	if (!gathering->people->numbered)
		return row->kind != LT_NO_LABEL && !row->saw_machine;
	return row->draw || (!isnan(row->pi) && gathering->files[row->file_number].has_design);
}

G_NORETURN static void die_of_conflict(
    const struct lt_response *row, const struct lt_response *other, const char *column)
{
	lt_die(
	    "%s:%zu: id %s has another %s at %s:%zu; samples combine only if they have the same seed and options",
	    row->file, row->line, lt_q(row->id), column, other->file, other->line);
}

/* Takes the item's draw, probability and half from the rows that requested it. */
static const struct lt_response *read_request(
    const struct gathering *gathering, struct lt_item *item, struct lt_answers rows)
{
	const struct lt_response *request = NULL, *drawn = NULL, *halved = NULL;
	for (size_t i = 0; i < rows.count; i++) {
		const struct lt_response *row = rows.at[i];
		if (!is_request(gathering, row))
			continue;
		if (row->draw && drawn && row->draw != drawn->draw)
			die_of_conflict(row, drawn, "draw");
		if (row->half && halved && row->half != halved->half)
			die_of_conflict(row, halved, "split");
		if (request && !gathering->people->numbered && lt_pi_differs(row->pi, request->pi))
			die_of_conflict(row, request, "pi");
		drawn = row->draw ? row : drawn;
		halved = row->half ? row : halved;
		/* A sample that has grown gives its earlier draws a larger pi. */
		item->pi = fmax(item->pi, row->pi);
		request = row;
	}
	item->draw = drawn ? drawn->draw : 0;
	item->half = halved ? halved->half : LT_NO_HALF;
	return drawn ? drawn : request;
}

enum answer_filter { ANY_ANSWER, BLIND, ON_THE_REQUEST, IN_A_FILE_OF_ANSWERS };

static bool passes(
    const struct gathering *gathering, const struct lt_response *row, enum answer_filter filter)
{
	if (row->kind == LT_NO_LABEL || (filter != ANY_ANSWER && row->saw_machine))
		return false;
	if (filter == IN_A_FILE_OF_ANSWERS)
		return gathering->people->numbered && !gathering->files[row->file_number].strays;
	return filter != ON_THE_REQUEST || is_request(gathering, row);
}

/* Answers with no annotator are taken to be from different people. */
static struct lt_answers last_answers(const struct gathering *gathering, struct lt_answers rows,
    enum answer_filter filter, struct lt_answers before)
{
	GPtrArray *all = gathering->people->answers;
	struct lt_answers answers = { (const struct lt_response **)all->pdata + all->len, 0 };
	for (size_t i = 0; i < rows.count; i++) {
		const struct lt_response *row = rows.at[i];
		if (!passes(gathering, row, filter))
			continue;
		if (answers.count == 0 || row->person == LT_NOBODY ||
		    row->person != answers.at[answers.count - 1]->person) {
			g_ptr_array_add(all, NULL);
			answers.count++;
		}
		answers.at[answers.count - 1] = row;
	}
	/* An item's sets of answers are mostly the same, and then are stored once. */
	if (answers.count == 0 || answers.count != before.count ||
	    memcmp(answers.at, before.at, answers.count * sizeof *answers.at) != 0)
		return answers;
	g_ptr_array_set_size(all, (gint)(all->len - answers.count));
	return before;
}

/* Until its answers are sorted out, an item's `all` holds all of its rows. */
static void group_rows(const struct gathering *gathering, const GPtrArray *rows)
{
	const struct lt_response **row = (const struct lt_response **)rows->pdata;
	for (guint start = 0, end = 0; start < rows->len; start = end) {
		while (end < rows->len && lt_key_equal(row[end]->key, row[start]->key))
			end++;
		struct lt_item item = {
			.key = row[start]->key, .pi = NAN, .all = { row + start, end - start }
		};
		const struct lt_response *request = read_request(gathering, &item, item.all);
		item.first = request ? request : row[start];
		item.standing = !request                        ? LT_UNSAMPLED
		    : gathering->people->numbered && !item.draw ? LT_TOP_UP_GAP
		                                                : LT_GAP;
		for (guint i = start; !request && i < end; i++)
			gathering->files[row[i]->file_number].strays |= row[i]->kind != LT_NO_LABEL;
		g_array_append_val(gathering->people->items, item);
	}
}

/* Rows with no annotator are different people's within a file, but files may repeat each other. */
static size_t count_asked(const struct gathering *gathering, struct lt_answers rows)
{
	size_t named = 0, nameless = 0, in_file = 0;
	const struct lt_response *before = NULL;
	for (size_t i = 0; i < rows.count; i++) {
		const struct lt_response *row = rows.at[i];
		if (!is_request(gathering, row))
			continue;
		if (row->person != LT_NOBODY) {
			named += !before || before->person != row->person;
		} else {
			in_file = before && before->file_number == row->file_number ? in_file + 1 : 1;
			nameless = MAX(nameless, in_file);
		}
		before = row;
	}
	return MAX(named, nameless);
}

static void sort_out_answers(const struct gathering *gathering, struct lt_item *item)
{
	struct lt_answers rows = item->all;
	for (size_t i = 0; i < rows.count; i++) {
		const struct lt_response *row = rows.at[i];
		bool asked_for = is_request(gathering, row) ||
		    (item->standing != LT_UNSAMPLED && !gathering->files[row->file_number].strays);
		item->outside = item->outside || (row->kind != LT_NO_LABEL && !asked_for);
	}
	item->asked = count_asked(gathering, rows);
	item->all = last_answers(gathering, rows, ANY_ANSWER, (struct lt_answers){ 0 });
	item->blind = last_answers(gathering, rows, BLIND, item->all);
	/* A second opinion in a file of its own never overrules the request's: people recheck only
	 * disagreements. */
	item->requested = last_answers(gathering, rows, ON_THE_REQUEST, item->all);
	if (item->requested.count == 0)
		item->requested = last_answers(gathering, rows, IN_A_FILE_OF_ANSWERS, item->all);
	if (item->requested.count > 0) {
		item->standing = item->standing == LT_TOP_UP_GAP ? LT_TOP_UP : LT_DRAWN;
		gathering->people->last_draw = MAX(gathering->people->last_draw, item->draw);
	}
}

static void find_gaps(LtPeople *people)
{
	g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
	people->lost = people->last_draw;
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		if (!item->draw)
			continue;
		const struct lt_response *other = g_hash_table_lookup(drawn, GSIZE_TO_POINTER(item->draw));
		if (other)
			lt_die(
			    "%s:%zu: draw %zu is also that of id %s at %s:%zu; samples combine only if they have the same seed and corpus",
			    item->first->file, item->first->line, item->draw, lt_q(other->id), other->file,
			    other->line);
		g_hash_table_insert(drawn, GSIZE_TO_POINTER(item->draw), (void *)item->first);
		if (item->draw > people->last_draw)
			item->standing = LT_UNSAMPLED;
		else
			people->lost--;
	}
}

/* A half or a probability that only some draws have would leave the others to a guess. */
static void check_design(LtPeople *people)
{
	const struct lt_response *with_half = NULL, *without_half = NULL, *with_pi = NULL, *without_pi = NULL;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (!lt_is_draw(item))
			continue;
		*(item->half ? &with_half : &without_half) = item->first;
		*(isnan(item->pi) ? &without_pi : &with_pi) = item->first;
		people->has_dev = people->has_dev || item->half == LT_DEV_HALF;
	}
	if (people->has_dev && with_half && without_half)
		lt_die(
		    "%s:%zu: column 'split' is missing here but not at %s:%zu; run lt-split on all the labels, with the seed that it had before",
		    without_half->file, without_half->line, with_half->file, with_half->line);
	if (!people->numbered && with_pi && without_pi)
		lt_die(
		    "%s:%zu: column 'pi' is missing here but not at %s:%zu; give it for every sampled item",
		    without_pi->file, without_pi->line, with_pi->file, with_pi->line);
}

LtPeople *lt_people_new(const LtResponses *responses, const char *schema, bool may_lack)
{
	g_autoptr(GPtrArray) rows = rows_of_schema(responses, schema, may_lack);
	g_autofree struct file_use *files = g_new0(struct file_use, responses->files + 1);
	LtPeople *people = g_new0(LtPeople, 1);
	people->rows = sort_rows(rows, responses->people);
	people->items = g_array_new(FALSE, FALSE, sizeof(struct lt_item));
	people->answers = g_ptr_array_sized_new(3 * rows->len + 1); /* never outgrown, so it never moves */
	for (guint i = 0; i < rows->len; i++) {
		const struct lt_response *row = rows->pdata[i];
		if (row->draw)
			people->numbered = files[row->file_number].has_design = true;
	}

	people->spellings = responses->spellings->len;
	const struct gathering gathering = { people, files };
	group_rows(&gathering, rows);
	people->item_at = lt_keymap_new(people->items->len);
	for (guint i = 0; i < people->items->len; i++) {
		sort_out_answers(&gathering, lt_people_item(people, i));
		lt_keymap_put(people->item_at, lt_people_item(people, i)->key, lt_people_item(people, i));
	}
	find_gaps(people);
	check_design(people);
	return people;
}

void lt_people_free(LtPeople *people)
{
	g_array_unref(people->items);
	g_ptr_array_unref(people->answers);
	lt_keymap_free(people->item_at);
	g_free(people->rows);
	g_free(people);
}

uint64_t lt_draws_digest(const LtPeople *people, size_t last_draw)
{
	uint64_t digest = 0;
	for (guint i = 0; i < people->items->len; i++)
		if (lt_people_item(people, i)->draw > 0 && lt_people_item(people, i)->draw <= last_draw)
			digest += lt_people_item(people, i)->key.hash;
	return digest;
}
