#include "libio/indexer.h"

#include "libio/hash.h"
#include "libio/json.h"
#include "libio/literal.h"
#include "libio/number.h"

enum { FIRST_MEMO = 512, LARGEST_MEMO = 1 << 15, BATCH = 128 };

/* What some text was last found to mean. Most rows repeat a label and a source, and so take no lock. */
struct meaning {
	uint64_t text_hash; /* 0 in an empty slot */
	union {
		struct lt_part *part;
		struct {
			uint64_t canonical_hash;
			struct lt_class known;
			bool is_respelled; /* it is given out as the class has it, and not as the row does */
		} label;
	};
};

struct memo {
	struct meaning *slots;
	size_t size, used;
};

struct stream_state {
	struct lt_stream *stream;
	struct lt_tally tally;
	bool overflowed;
	struct lt_place first[LT_LABEL_KINDS];
};

/* A row that is yet to be tallied and put in its partition. Both wait on long chains of arithmetic, which the
 * processor overlaps only in a short loop over many rows. */
struct waiting {
	struct lt_entry entry;
	uint64_t canonical_hash;
	uint32_t stream;
	uint16_t spare;
	bool outside;
};

struct lt_indexer {
	LtIndex *index;
	const LtKeymap *keep;
	bool entries, ids_only;
	bool met_shapes; /* the last label that was learnt had them */
	struct memo parts, labels;
	const struct lt_part *unnamed; /* of rows with no schema, source or group; NULL until one comes */
	struct meaning unremembered;
	GArray *streams; /* struct stream_state, by code */
	GString *canonical, *kept_row;
	LtShapes *shapes;
	struct lt_digits label_with_point;
	struct lt_entry_block open[LT_PARTITIONS];
	struct lt_slab slab;
	struct waiting batch[BATCH];
	size_t batched;
};

static inline struct meaning *recall(const struct memo *memo, uint64_t hash)
{
	size_t slot = (hash >> 32) & (memo->size - 1);
	while (memo->slots[slot].text_hash != hash && memo->slots[slot].text_hash != 0)
		slot = (slot + 1) & (memo->size - 1);
	return &memo->slots[slot];
}

G_GNUC_NO_INLINE static void remember(struct memo *memo, const struct meaning *meaning)
{
	if (8 * memo->used >= memo->size && memo->size < LARGEST_MEMO) {
		struct memo larger = { g_new0(struct meaning, 4 * memo->size), 4 * memo->size, memo->used };
		for (size_t i = 0; i < memo->size; i++)
			if (memo->slots[i].text_hash)
				*recall(&larger, memo->slots[i].text_hash) = memo->slots[i];
		g_free(memo->slots);
		*memo = larger;
	}
	if (2 * memo->used < memo->size) {
		*recall(memo, meaning->text_hash) = *meaning;
		memo->used++;
	}
}

LtIndexer *lt_indexer_new(LtIndex *index, const LtKeymap *keep, bool entries)
{
	LtIndexer *indexer = g_new0(LtIndexer, 1);
	indexer->index = index;
	indexer->keep = keep;
	indexer->entries = entries;
	indexer->ids_only = index->ids_only;
	indexer->parts = (struct memo){ g_new0(struct meaning, FIRST_MEMO), FIRST_MEMO, 0 };
	indexer->labels = (struct memo){ g_new0(struct meaning, FIRST_MEMO), FIRST_MEMO, 0 };
	indexer->streams = g_array_new(FALSE, TRUE, sizeof(struct stream_state));
	indexer->canonical = g_string_sized_new(256);
	indexer->kept_row = g_string_new("{}");
	indexer->shapes = lt_shapes_new();
	return indexer;
}

G_GNUC_NO_INLINE static void hand_over(LtIndexer *indexer, size_t p)
{
	struct lt_partition *partition = &indexer->index->partitions[p];
	if (indexer->open[p].count == 0)
		return;
	pthread_mutex_lock(&indexer->index->lock);
	g_array_append_val(partition->blocks, indexer->open[p]);
	partition->count += indexer->open[p].count;
	pthread_mutex_unlock(&indexer->index->lock);
	indexer->open[p].count = 0;
}

/* Inlined, the entry goes from registers to its block. Passed through memory, it would wait on every cache
 * miss. */
static inline void append(LtIndexer *indexer, size_t partition, struct lt_entry entry)
{
	struct lt_entry_block *block = &indexer->open[partition];
	if (G_UNLIKELY(block->count == 0))
		block->entries = lt_index_block(indexer->index, &indexer->slab);
	__builtin_prefetch(&block->entries[MIN(block->count + 3, LT_BLOCK_ENTRIES - 1)], 1);
	block->entries[block->count++] = entry;
	if (G_UNLIKELY(block->count == LT_BLOCK_ENTRIES))
		hand_over(indexer, partition);
}

void lt_indexer_append(LtIndexer *indexer, size_t partition, const struct lt_entry *entry)
{
	if (indexer->entries)
		append(indexer, partition,
		    (struct lt_entry){ entry->hash, entry->confidence, entry->label, entry->tag });
}

static inline struct stream_state *state_of(LtIndexer *indexer, struct lt_stream *stream)
{
	if (G_UNLIKELY(stream->code >= indexer->streams->len))
		g_array_set_size(indexer->streams, stream->code + 1);
	struct stream_state *state = &g_array_index(indexer->streams, struct stream_state, stream->code);
	if (G_UNLIKELY(!state->stream))
		*state = (struct stream_state){ .stream = stream, .tally = LT_NO_ROWS };
	return state;
}

/* Hashes are added up, and not chained, so that none waits for another. */
static inline uint64_t hash_text(struct lt_text text, enum lt_role role)
{
	return text.length ? XXH3_64bits_withSeed(text.at, text.length, role) : 0;
}

static inline const struct lt_part *named_part(LtIndexer *indexer, const struct lt_row *row)
{
	struct lt_text schema = lt_row_text(row, LT_SCHEMA), source = lt_row_text(row, LT_SOURCE),
	               group = lt_row_text(row, LT_GROUP);
	uint64_t hash =
	    (hash_text(schema, LT_SCHEMA) + hash_text(source, LT_SOURCE) + hash_text(group, LT_GROUP)) | 1;
	const struct meaning *known = recall(&indexer->parts, hash);
	if (G_LIKELY(known->text_hash))
		return known->part;
	struct lt_part *part = lt_index_part(indexer->index, schema, source, group);
	remember(&indexer->parts, &(struct meaning){ .text_hash = hash, .part = part });
	return part;
}

static inline const struct lt_part *part_of(LtIndexer *indexer, const struct lt_row *row)
{
	bool is_named = row->role[LT_SCHEMA]->text.length | row->role[LT_SOURCE]->text.length |
	    row->role[LT_GROUP]->text.length;
	const struct lt_part *part =
	    is_named || !indexer->unnamed ? named_part(indexer, row) : indexer->unnamed;
	if (!is_named)
		indexer->unnamed = part;
	return part;
}

/* For a label that the scheme admits. */
static struct lt_class class_of(LtIndexer *indexer, struct lt_stream *stream, struct lt_class wanted)
{
	struct stream_state *state = state_of(indexer, stream);
	if (!state->overflowed) {
		struct lt_class known = lt_index_class(indexer->index, stream, &wanted);
		state->overflowed = known.code == 0;
		if (known.code)
			return known;
	}
	return (struct lt_class){ .kind = wanted.kind,
		.code = lt_unlisted_code(wanted.kind, lt_label_number(wanted.text)) };
}

struct lt_class lt_indexer_classify(LtIndexer *indexer, struct lt_stream *stream, enum lt_label_kind kind,
    GString *canonical, struct lt_cell spelling)
{
	const LtScheme *scheme = stream->scheme;
	if (!lt_scheme_admit(scheme, kind, canonical))
		return (struct lt_class){ .kind = kind };
	if (kind == LT_SET) {
		spelling = (struct lt_cell){ lt_text_in(canonical), LT_LITERAL };
	} else if (scheme->labels) {
		struct lt_text listed =
		    lt_text_of(scheme->spelled->pdata[lt_spellings_find(scheme->labels, canonical->str)]);
		spelling =
		    lt_text_equal(listed, spelling.text) ? spelling : (struct lt_cell){ listed, LT_STRING };
	}
	return class_of(indexer, stream, (struct lt_class){ canonical->str, spelling, kind, 0 });
}

/* Shapes seldom repeat and are never classes, so they are neither remembered nor written out. */
static const struct meaning *learn_shapes(
    LtIndexer *indexer, const struct lt_row *row, struct stream_state *state)
{
	LtShapes *shapes = indexer->shapes;
	indexer->met_shapes = true;
	state->tally.kinds |= 1U << shapes->kind;
	lt_keep_earlier(&state->first[shapes->kind], (struct lt_place){ row->file, row->line });
	struct meaning *meaning = &indexer->unremembered;
	meaning->label.canonical_hash = indexer->ids_only ? 0 : lt_shapes_digest(shapes);
	meaning->label.known = lt_scheme_admit_shapes(state->stream->scheme, shapes)
	    ? class_of(indexer, state->stream, (struct lt_class){ .text = "", .kind = shapes->kind })
	    : (struct lt_class){ .kind = shapes->kind };
	meaning->label.is_respelled = shapes->as_json != NULL;
	meaning->label.known.spelling = lt_string_cell(shapes->as_json);
	return meaning;
}

static inline struct lt_text label_text(LtIndexer *indexer, const struct lt_row *row)
{
	return G_UNLIKELY(row->decimal_comma)
	    ? lt_row_with_point(row, LT_LABEL, &indexer->label_with_point).text
	    : lt_row_text(row, LT_LABEL);
}

/* NULL for malformed shapes, unless the scheme is one to which they are just another unusable answer. With a
 * hash of 0, the label is not remembered. */
G_GNUC_NO_INLINE static const struct meaning *learn_label(
    LtIndexer *indexer, const struct lt_row *row, struct lt_stream *stream, uint64_t hash)
{
	struct stream_state *state = state_of(indexer, stream);
	struct lt_cell cell = { label_text(indexer, row), row->role[LT_LABEL]->type };
	if (lt_may_be_shapes(cell.text) &&
	    (row->label_json ? lt_shapes_read_parsed(indexer->shapes, cell.text, row->label_json)
	                     : lt_shapes_read(indexer->shapes, cell.text))) {
		enum lt_family family = state->stream->scheme->family;
		if (indexer->shapes->kind > LT_STRUCTURE)
			return learn_shapes(indexer, row, state);
		if (indexer->shapes->kind == LT_STRUCTURE &&
		    (family == LT_FAMILIES || lt_is_structured(family)))
			return NULL;
	}
	indexer->met_shapes = false;
	GString *canonical = indexer->canonical;
	enum lt_label_kind kind = lt_label_canonical(cell.text, row->decimal_comma, canonical);
	state->tally.kinds |= 1U << kind;
	bool is_broken_json =
	    kind == LT_WORD && (lt_may_be_shapes(cell.text) || lt_text_starts(cell.text, "{\""));
	if (!g_str_equal(canonical->str, "[]"))
		lt_keep_earlier(&state->first[is_broken_json ? LT_STRUCTURE : kind],
		    (struct lt_place){ row->file, row->line });
	if (kind == LT_NUMBER) {
		double number = lt_label_number(canonical->str) + 0.0;
		state->tally.min = fmin(state->tally.min, number);
		state->tally.max = fmax(state->tally.max, number);
	}
	struct meaning *meaning = &indexer->unremembered;
	meaning->text_hash = hash;
	meaning->label.canonical_hash = XXH3_64bits(canonical->str, canonical->len);
	meaning->label.known = lt_indexer_classify(indexer, state->stream, kind, canonical, cell);
	g_autofree char *json = kind == LT_SET ? lt_literal_as_json(cell.text) : NULL;
	meaning->label.is_respelled = meaning->label.known.text && (kind != LT_SET || json);
	if (hash)
		remember(&indexer->labels, meaning);
	return meaning;
}

static inline const struct meaning *meaning_of(
    LtIndexer *indexer, const struct lt_row *row, struct lt_text label, struct lt_stream *stream)
{
	if (G_UNLIKELY(indexer->met_shapes) && lt_may_be_shapes(label))
		return learn_label(indexer, row, stream, 0);
	uint64_t manner = (uint64_t)stream->code << 2 | (uint64_t)row->decimal_comma << 1 |
	    (row->role[LT_LABEL]->type == LT_LITERAL);
	uint64_t hash = (hash_text(label, LT_LABEL) + manner * 0x9E3779B97F4A7C15) | 1;
	const struct meaning *known = recall(&indexer->labels, hash);
	return G_LIKELY(known->text_hash) ? known : learn_label(indexer, row, stream, hash);
}

G_GNUC_NO_INLINE static bool reject_confidence(const struct lt_row *row, GError **error)
{
	struct lt_text text = lt_row_text(row, LT_CONFIDENCE);
	double number = NAN;
	const char *advice = "leave it empty if there is none";
	if (text.at[text.length - 1] == '%' ||
	    (lt_parse_number(text, &number) && number > 1.001 && number <= 100))
		advice = "if these are percentages, divide them by 100";
	else if (lt_text_is(text, "NA"))
		advice = "leave it empty if there is none; in R, write the table with na = \"\"";
	else if (number < 0)
		advice = "if these are log-probabilities, take their exp";
	else if (number > 1)
		advice = "rescale or clip the column";
	else if (lt_same_name(text, lt_text_of("high")) || lt_same_name(text, lt_text_of("medium")) ||
	    lt_same_name(text, lt_text_of("low")))
		advice = "replace each grade with a number, such as 0.9, 0.6 and 0.3";
	return lt_row_reject(row, LT_CONFIDENCE, "a number from 0 to 1", advice, error);
}

/* For a confidence that is not a number from 0 to 1. */
static inline bool allow_no_confidence(const struct lt_row *row, bool answered, GError **error)
{
	struct lt_text text = lt_row_text(row, LT_CONFIDENCE);
	/* R and Python mark the confidence of a missing answer in their own ways. */
	return text.length == 0 || (!answered && (lt_text_is(text, "NA") || lt_text_is(text, "NaN"))) ||
	    reject_confidence(row, error);
}

static void describe_row(GString *json, const struct lt_row *row)
{
	g_string_assign(json, "{");
	for (size_t i = 0; i < row->count; i++) {
		const struct lt_cell *cell = &row->cells[i];
		if (cell->type == LT_ABSENT || row->columns[i].role == LT_UNNAMED)
			continue;
		lt_append(json, lt_text_of(json->len > 1 ? "," : ""));
		lt_json_escape(json, row->columns[i].name);
		lt_append(json, lt_text_of(":"));
		if (cell->type == LT_ESCAPED)
			lt_append(json, (struct lt_text){ cell->text.at - 1, cell->text.length + 2 });
		else
			lt_json_escape(json, cell->text);
	}
	lt_append(json, lt_text_of("}"));
}

G_GNUC_NO_INLINE static void keep_row(
    LtIndexer *indexer, const struct lt_row *row, const struct lt_prediction *prediction)
{
	if (indexer->index->keeps_fields)
		describe_row(indexer->kept_row, row);
	lt_label_canonical(lt_row_text(row, LT_LABEL), row->decimal_comma, indexer->canonical);
	lt_index_keep(indexer->index,
	    (struct lt_kept){ prediction->key, prediction->part->stream, indexer->canonical->str,
	        indexer->kept_row->str, row->file, row->line });
}

/* The digest is a sum of the rows' hashes, so that it ignores their order. */
LT_INLINE void digest_row(struct lt_tally *tally, const struct waiting *row)
{
	uint64_t words[2] = { row->entry.hash };
	memcpy(&words[1], &row->entry.confidence, sizeof words[1]);
	words[0] = GUINT64_TO_LE(words[0]);
	words[1] = GUINT64_TO_LE(words[1]);
	XXH128_hash_t hash = XXH3_128bits_withSeed(words, sizeof words, row->canonical_hash + row->spare);
	tally->digest[0] += hash.low64;
	tally->digest[1] += hash.high64;
}

LT_INLINE void tally_row(struct lt_tally *tally, const struct waiting *row)
{
	tally->keys += row->entry.hash;
	tally->rows++;
	tally->with_confidence += !signbit(row->entry.confidence);
	tally->outside += row->outside;
}

G_GNUC_NO_INLINE LT_FLATTEN static void take_batch(LtIndexer *indexer)
{
	struct stream_state *states = (struct stream_state *)indexer->streams->data;
	const struct waiting *batch = indexer->batch, *end = batch + indexer->batched;
	for (const struct waiting *row = batch; row < end; row++)
		tally_row(&states[row->stream].tally, row);
	for (const struct waiting *row = batch; !indexer->ids_only && row < end; row++)
		digest_row(&states[row->stream].tally, row);
	for (const struct waiting *row = batch; indexer->entries && row < end; row++)
		append(indexer, lt_partition_of((struct lt_key){ .spare = row->spare }), row->entry);
	indexer->batched = 0;
}

void lt_indexer_close(LtIndexer *indexer)
{
	take_batch(indexer);
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		hand_over(indexer, p);
	for (guint i = 0; i < indexer->streams->len; i++) {
		const struct stream_state *state = &g_array_index(indexer->streams, struct stream_state, i);
		if (!state->stream)
			continue;
		lt_tally_add(&state->stream->tally, &state->tally);
		for (enum lt_label_kind kind = 0; kind < LT_LABEL_KINDS; kind++)
			lt_keep_earlier(&state->stream->first[kind], state->first[kind]);
	}
	g_array_unref(indexer->streams);
	g_string_free(indexer->canonical, TRUE);
	g_string_free(indexer->kept_row, TRUE);
	lt_shapes_free(indexer->shapes);
	g_free(indexer->parts.slots);
	g_free(indexer->labels.slots);
	g_free(indexer);
}

LT_FLATTEN bool lt_indexer_add(
    LtIndexer *indexer, const struct lt_row *row, struct lt_prediction *prediction, GError **error)
{
	/* This comes first, so that its division is done by the time that it is needed. */
	struct lt_text digits = lt_row_text(row, LT_CONFIDENCE);
	double confidence = 0;
	bool is_number =
	    (indexer->ids_only && lt_is_below_one(digits)) || lt_parse_number(digits, &confidence);
	struct lt_text id = lt_row_text(row, LT_ID);
	if (id.length == 0)
		return lt_row_lacks_id(row, error);
	const struct lt_key key = lt_key_of(id);
	prediction->key.hash = key.hash;
	prediction->key.spare = key.spare;
	const struct lt_part *part = prediction->part = part_of(indexer, row);
	if (!part)
		return lt_row_fail(row, error,
		    "more than the limit of %d sources and schemas, or of %d groups", LT_MAX_STREAMS,
		    LT_MAX_PARTS);
	if (!part->stream->scheme)
		return true;

	struct lt_text label = label_text(indexer, row);
	const struct meaning *meaning = meaning_of(indexer, row, label, part->stream);
	if (!meaning)
		return lt_row_fail(row, error, "%s", indexer->shapes->fault->str);
	const struct lt_class *known = &meaning->label.known;
	if (G_LIKELY(is_number && confidence >= 0 && confidence <= 1))
		confidence = fabs(confidence);
	else if (allow_no_confidence(row, known->kind != LT_NO_LABEL, error))
		confidence = -0.0;
	else
		return false;
	prediction->confidence = confidence;
	prediction->usable = known->code != 0;
	prediction->class_text = known->text;
	prediction->label = meaning->label.is_respelled
	    ? known->spelling
	    : (struct lt_cell){ label, row->role[LT_LABEL]->type };

	indexer->batch[indexer->batched++] = (struct waiting){
		{ key.hash, confidence, known->code, (uint32_t)key.spare << LT_PART_BITS | part->code },
		meaning->label.canonical_hash, part->stream->code, key.spare,
		known->code == 0 && known->kind != LT_NO_LABEL
	};
	if (G_UNLIKELY(indexer->batched == BATCH))
		take_batch(indexer);
	if (indexer->keep && G_UNLIKELY(lt_keymap_get(indexer->keep, key)))
		keep_row(indexer, row, prediction);
	return true;
}
