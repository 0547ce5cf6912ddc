#include "cmd/core/structured.h"

#include "libio/shapes.h"

/* What the sources of one schema gave. */
struct seen {
	unsigned kinds;
	struct lt_place first[LT_LABEL_KINDS];
};

static void see(struct seen *seen, const struct lt_stream *stream)
{
	/* A tally does not tell [] from other sets, so only a place counts for those. */
	seen->kinds |= stream->tally.kinds & ~(1U << LT_SET);
	for (enum lt_label_kind kind = 0; kind < LT_LABEL_KINDS; kind++) {
		seen->kinds |= stream->first[kind].file ? 1U << kind : 0;
		lt_keep_earlier(&seen->first[kind], stream->first[kind]);
	}
}

static enum lt_family earliest_family(const struct seen *seen)
{
	enum lt_family found = LT_FAMILIES;
	struct lt_place earliest = { 0 };
	for (enum lt_family family = LT_REGIONS; family < LT_FAMILIES; family++) {
		enum lt_label_kind kind = lt_kind_of_family(family);
		bool is_earlier = lt_keep_earlier(&earliest, seen->first[kind]);
		if (seen->kinds & 1U << kind && (is_earlier || found == LT_FAMILIES))
			found = family;
	}
	return found;
}

/* No label may be of a kind from `lowest` up, but for the family's own. */
static void refuse_others(
    const struct seen *seen, enum lt_family family, enum lt_label_kind lowest, const char *file)
{
	for (enum lt_label_kind kind = lowest; kind < LT_LABEL_KINDS; kind++) {
		if (!(seen->kinds & 1U << kind) || kind == lt_kind_of_family(family))
			continue;
		struct lt_place place = seen->first[kind];
		g_autofree char *where =
		    place.file ? g_strdup_printf("%s:%zu", place.file, place.line) : g_strdup(file);
		if (kind < LT_SET)
			lt_die(
			    "%s: a label is a word or a number, among others that are %s; add --family %s, and it counts as missing",
			    where, lt_family_names[family], lt_family_names[family]);
		lt_die("%s: a label is not a list of %s", where, lt_shapes_expected(family));
	}
}

void lt_check_structured(const LtIndex *index, const char *file)
{
	struct lt_stream *const *streams = (struct lt_stream **)index->streams->pdata;
	struct seen seen = { 0 };
	for (guint i = 0; i < index->streams->len; i++) {
		const struct lt_stream *stream = streams[i];
		see(&seen, stream);
		if (i + 1 < index->streams->len && g_str_equal(streams[i + 1]->schema, stream->schema))
			continue;
		enum lt_family family = stream->scheme ? stream->scheme->family : LT_NOMINAL;
		family = family == LT_FAMILIES ? earliest_family(&seen) : family;
		if (lt_is_structured(family))
			refuse_others(&seen, family, LT_SET, file);
		seen = (struct seen){ 0 };
	}
}

/* That of the first answer in the files that has the keys of shapes. */
static enum lt_family family_of_answers(const LtPeople *people)
{
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	enum lt_family family = LT_FAMILIES;
	struct lt_place earliest = { 0 };
	for (guint i = 0; i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		enum lt_label_kind kind = answer->kind;
		if (kind == LT_STRUCTURE && lt_shapes_read(shapes, lt_text_of(answer->label)))
			kind = shapes->meant;
		if (kind > LT_STRUCTURE &&
		    lt_keep_earlier(&earliest, (struct lt_place){ answer->file, answer->line }))
			family = lt_family_of_kind(kind);
	}
	return family;
}

enum lt_family lt_structured_family(const LtCascade *cascade, const LtPeople *people)
{
	if (!cascade)
		return family_of_answers(people);
	struct seen seen = { 0 };
	for (guint i = 0; i < cascade->index->streams->len; i++) {
		const struct lt_stream *stream = cascade->index->streams->pdata[i];
		if (g_str_equal(stream->schema, cascade->schema))
			see(&seen, stream);
	}
	enum lt_family family = earliest_family(&seen);
	/* A machine that never finds anything gives only [], which every family has. */
	if (family == LT_FAMILIES && !(seen.kinds & ~(1U << LT_NO_LABEL)))
		family = family_of_answers(people);
	/* The scan did not know the family, so it took words for answers. */
	if (family != LT_FAMILIES)
		refuse_others(&seen, family, LT_WORD, cascade->file);
	return family;
}

void lt_require_shapes(enum lt_family family, const struct lt_response *answer)
{
	if (answer->kind == lt_kind_of_family(family) || g_str_equal(answer->label, "[]"))
		return;
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	lt_shapes_read(shapes, lt_text_of(answer->label));
	if (shapes->fault->len > 0)
		lt_die("%s:%zu: %s", answer->file, answer->line, shapes->fault->str);
	lt_die("%s:%zu: expected a list of %s, or [] for none, got %s", answer->file, answer->line,
	    lt_shapes_expected(family), lt_q(answer->label));
}
