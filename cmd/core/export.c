/* A row cannot be written until the whole corpus is known to be the one that was tested. An export to a
 * file does not wait for that: it writes as it scans, and starts again in the rare case that the scan
 * proves it wrong. A pipe cannot take rows back, so there the scan comes first. */
#include "cmd/core/export.h"

#include "cmd/core/risk.h"
#include "libio/report/report.h"

struct export_job {
	struct lt_options *options;
	struct lt_delivery *deliveries;
	size_t count;
	GPtrArray *schemes;
	const LtKeymap *labelled;
	LtOutput *output;
	LtExportRows *rows;
	guint columns_written;
};

static void begin_rows(void *data, const struct lt_scan *scan)
{
	struct export_job *job = data;
	job->rows = lt_export_rows_new(job->deliveries, job->count,
	    lt_format_for(job->options->output, scan->format), scan->columns, job->options->threads);
	job->columns_written = scan->columns->len;
	lt_put_header(job->output, lt_export_rows_writer(job->rows));
}

static bool write_row(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error)
{
	(void)error;
	lt_export_row(((struct export_job *)data)->rows, thread, row, prediction, out);
	return true;
}

static bool look_and_write(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error)
{
	return lt_look_for_fields(data, thread, row, prediction, out, error) &&
	    write_row(data, thread, row, prediction, out, error);
}

static void forget_finals(struct lt_delivery *delivery)
{
	g_clear_pointer(&delivery->finals, g_free);
	g_clear_pointer(&delivery->judge, lt_judge_free);
	g_clear_pointer(&delivery->cascade, lt_cascade_free);
	g_clear_pointer(&delivery->shard, lt_cascade_free);
}

static void resolve_finals(struct lt_delivery *delivery)
{
	const LtPeople *people = delivery->people;
	delivery->judge = lt_judge_new(delivery->permit->scheme, delivery->cascade, people);
	delivery->finals = g_new0(struct lt_judged, people->items->len + 1);
	for (guint i = 0; i < people->items->len; i++)
		if (lt_people_item(people, i)->all.count > 0)
			delivery->finals[i] =
			    lt_judge_people(delivery->judge, lt_people_item(people, i), LT_ALL_ANSWERS);
}

static void meet_predictions(const struct export_job *job, struct lt_delivery *delivery, const LtIndex *index)
{
	const LtPermit *permit = delivery->permit;
	delivery->cascade = lt_cascade_new(
	    job->options, index, lt_only_schema(job->options, index, permit->scheme), permit->sources);
	g_autofree char *digest = lt_cascade_digest(delivery->cascade);
	delivery->stale = permit->stale || !g_str_equal(digest, permit->digest);
}

/* Whether the schema's other sources have just the tested one's ids, so that none has an id twice or an item
 * of its own, and no row of theirs was written or has fields that it lacks. */
static bool others_add_nothing(const struct lt_delivery *delivery, const struct lt_stream *tested)
{
	const GPtrArray *streams = delivery->cascade->index->streams;
	for (guint i = 0; i < streams->len; i++) {
		const struct lt_stream *other = streams->pdata[i];
		if (other != tested && g_str_equal(other->schema, tested->schema) &&
		    (other->tally.rows != tested->tally.rows || other->tally.keys != tested->tally.keys ||
		        lt_may_be_tested(delivery->permit, other) ||
		        (other->has_fields && !tested->has_fields)))
			return false;
	}
	return true;
}

/* Whether rows that were written before the scan are those that would be written now. */
static bool guessed_right(const struct lt_delivery *guess, const struct lt_delivery *known)
{
	const struct lt_stream *stream = known->cascade->streams[0];
	if (known->stale || !stream || stream->respelled || !others_add_nothing(known, stream))
		return false;
	for (guint i = 0; i < known->people->items->len; i++) {
		const struct lt_item *item = lt_people_item(known->people, i);
		struct lt_cell before = guess->finals[i].cell, now = known->finals[i].cell;
		if (!lt_index_kept(known->cascade->index, item->key, stream))
			return false;
		if (item->all.count > 0 &&
		    !(lt_text_equal(before.text, now.text) &&
		        (before.type == LT_LITERAL) == (now.type == LT_LITERAL)))
			return false;
	}
	return true;
}

static bool names_class(const LtJudge *judge, const char *name)
{
	const GPtrArray *known = lt_spellings_list(judge->known);
	bool found =
	    lt_spellings_find(judge->known, name) >= 0 || g_hash_table_contains(judge->unknown, name);
	for (guint i = 0; !found && i < known->len; i++)
		found = lt_same_name(lt_text_of(known->pdata[i]), lt_text_of(name));
	return found;
}

/* A column such as p_value is a field, unless some schema has that class. Returns how many are. */
static size_t find_fields(GArray *columns, const struct lt_delivery *deliveries, size_t count)
{
	size_t found = 0;
	for (guint i = 0; i < columns->len; i++) {
		struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		bool is_field = column->role == LT_PROBABILITY;
		for (size_t d = 0; is_field && d < count; d++)
			is_field = !names_class(deliveries[d].judge, column->name.at + strlen("p_"));
		column->role = is_field ? LT_FIELD : column->role;
		found += is_field;
	}
	return found;
}

static void note_other_schemas(const LtIndex *index)
{
	g_autoptr(GPtrArray) others = lt_schemas_of(index, NULL);
	if (others->len > 0)
		lt_warn("left out the rows of %s: no result is for %s", lt_q_list(others),
		    others->len == 1 ? "that schema" : "those schemas");
}

/* The same digest means the same rows, so no id is there twice and no index is needed. */
static bool export_while_scanning(struct export_job *job)
{
	for (size_t i = 0; i < job->count; i++)
		resolve_finals(&job->deliveries[i]);
	g_autoptr(LtIndex) index = lt_index_new(job->schemes, NULL);
	struct lt_scan scan = { .options = job->options,
		.tally_only = true,
		.keep = job->labelled,
		.begin = begin_rows,
		.visit = look_and_write,
		.data = job,
		.output = job->output };
	lt_scan(&scan, index);
	lt_export_rows_finish(job->rows);

	bool right = scan.columns->len == job->columns_written;
	g_autofree struct lt_delivery *known = g_new(struct lt_delivery, job->count);
	for (size_t i = 0; i < job->count; i++) {
		known[i] = (struct lt_delivery){ .permit = job->deliveries[i].permit,
			.people = job->deliveries[i].people };
		meet_predictions(job, &known[i], index);
		resolve_finals(&known[i]);
		right = right && guessed_right(&job->deliveries[i], &known[i]);
	}
	right = right && find_fields(scan.columns, known, job->count) == 0;
	for (size_t i = 0; i < job->count; i++) {
		forget_finals(&known[i]);
		forget_finals(&job->deliveries[i]);
	}
	if (right)
		note_other_schemas(index);
	else
		LT_TRY(lt_output_restart(job->output, &error));
	lt_scan_clear(&scan);
	return right;
}

bool lt_look_for_fields(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error)
{
	(void)data, (void)thread, (void)out, (void)error;
	struct lt_stream *stream = prediction->part->stream;
	for (size_t i = 0; !stream->has_fields && i < row->count; i++)
		if (row->columns[i].role == LT_FIELD && row->cells[i].text.length > 0)
			stream->has_fields = true;
	return true;
}

void lt_export_indexed(
    struct lt_scan *scan, LtIndex *index, struct lt_delivery *deliveries, size_t count, LtOutput *output)
{
	struct export_job job = {
		.options = scan->options, .deliveries = deliveries, .count = count, .output = output
	};
	for (size_t i = 0; i < count; i++)
		resolve_finals(&deliveries[i]);
	find_fields(scan->columns, deliveries, count);
	scan->begin = begin_rows;
	scan->visit = write_row;
	scan->data = &job;
	scan->output = output;
	lt_rescan(scan, index);
	scan->data = NULL;
	lt_export_rows_finish(job.rows);
	for (size_t i = 0; i < count; i++)
		forget_finals(&deliveries[i]);
}

static void export_after_scanning(const struct export_job *job)
{
	g_autoptr(LtIndex) index = lt_index_new(job->schemes, NULL);
	struct lt_scan scan = { .options = job->options, .keep = job->labelled, .visit = lt_look_for_fields };
	lt_scan(&scan, index);
	for (size_t i = 0; i < job->count; i++) {
		meet_predictions(job, &job->deliveries[i], index);
		lt_check_ids(job->deliveries[i].cascade, job->deliveries[i].people);
	}
	lt_export_indexed(&scan, index, job->deliveries, job->count, job->output);
	note_other_schemas(index);
	lt_scan_clear(&scan);
}

static void begin_shard_rows(void *data, const struct lt_scan *scan)
{
	struct export_job *job = data;
	for (size_t i = 0; i < job->count; i++)
		resolve_finals(&job->deliveries[i]);
	find_fields(scan->columns, job->deliveries, job->count);
	begin_rows(job, scan);
}

/* Whether the rows that went out during a shard's scan can stay: a late key of JSONL would be missing. */
static bool keep_shard_rows(struct export_job *job, const struct lt_scan *scan)
{
	lt_export_rows_finish(job->rows);
	for (size_t i = 0; i < job->count; i++) {
		g_clear_pointer(&job->deliveries[i].finals, g_free);
		g_clear_pointer(&job->deliveries[i].judge, lt_judge_free);
	}
	if (scan->columns->len == job->columns_written)
		return true;
	LT_TRY(lt_output_restart(job->output, &error));
	return false;
}

/* The manifest stands for the whole corpus, so all is known before the scan but that the shard is one of its
 * own. */
static void export_shard(struct export_job *job, struct lt_file *file)
{
	g_autoptr(LtManifest) manifest = lt_manifest_read(file, job->schemes);
	bool routes = false;
	for (size_t i = 0; i < job->count; i++) {
		struct lt_delivery *delivery = &job->deliveries[i];
		meet_predictions(job, delivery, manifest->whole);
		lt_manifest_check_labels(manifest, delivery->cascade, delivery->people);
		routes = routes || delivery->cascade->sources > 1;
	}
	bool at_once = !routes && lt_output_can_restart(job->output);
	struct lt_scan scan = { .options = job->options,
		.tally_only = !routes,
		.needs_rows = true,
		.begin = at_once ? begin_shard_rows : NULL,
		.visit = at_once ? write_row : NULL,
		.data = job,
		.output = at_once ? job->output : NULL };
	lt_scan_shard(manifest, &scan);
	for (size_t i = 0; routes && i < job->count; i++) {
		const LtCascade *whole = job->deliveries[i].cascade;
		job->deliveries[i].shard =
		    lt_cascade_new(job->options, manifest->shard, whole->schema, whole->names);
	}
	if (!(at_once && keep_shard_rows(job, &scan)))
		lt_export_indexed(&scan, manifest->shard, job->deliveries, job->count, job->output);
	for (size_t i = 0; i < job->count; i++)
		forget_finals(&job->deliveries[i]);
	note_other_schemas(manifest->whole);
	lt_scan_clear(&scan);
}

static size_t count_outside(const LtPeople *people)
{
	size_t outside = 0;
	for (guint i = 0; i < people->items->len; i++)
		outside += lt_people_item(people, i)->outside;
	return outside;
}

/* Items that were labelled outside the sample may have been the errors, and the test was run without them. */
static void require_outside_labels(const struct lt_delivery *delivery)
{
	const json_t *result = delivery->permit->result;
	size_t tested_without = lt_get_count(lt_result_sample(result), "outside"),
	       outside = count_outside(delivery->people);
	if (delivery->permit->certified && !delivery->permit->blocker && outside < tested_without)
		lt_die(
		    "contract %s was tested without %s items that people had labelled, so its rule does not cover them; give the same --labels as to lt-certify",
		    lt_q(lt_get_string(result, "contract")), lt_format_count(tested_without).text);
}

/* Without the labels that were tested, the errors that people found in them would be delivered. */
static bool lacks_tested_labels(const struct lt_delivery *delivery)
{
	const LtPermit *permit = delivery->permit;
	const json_t *sample = lt_result_sample(permit->result);
	uint64_t drawn = g_ascii_strtoull(lt_get_string(sample, "draws_digest"), NULL, 16);
	return permit->certified &&
	    (delivery->accepted > lt_result_delivered(permit->result) ||
	        drawn != lt_draws_digest(delivery->people, lt_get_count(sample, "last_draw")));
}

static bool has_later_labels(const struct lt_delivery *delivery)
{
	const json_t *sample = lt_result_sample(delivery->permit->result);
	return delivery->people->last_draw > lt_get_count(sample, "last_draw") ||
	    count_outside(delivery->people) > lt_get_count(sample, "outside");
}

/* Says what a person must know: that the certificate does not describe this export as it stands. */
static void compare_with_result(const struct lt_delivery *delivery, const char *file, bool is_whole)
{
	const LtPermit *permit = delivery->permit;
	const char *contract = lt_q(lt_get_string(permit->result, "contract"));
	size_t tested = lt_result_delivered(permit->result), accepted = delivery->accepted;
	if (delivery->stale)
		lt_warn(
		    "%s: these are not the predictions that contract %s tested (their digest differs: an id, label, confidence or source changed), so their labels are pending_recert; run lt-certify on them",
		    file, contract);
	else if (permit->blocker)
		lt_warn("contract %s is not met, so no machine label is accepted for the schema %s",
		    lt_q(permit->blocker), lt_q(permit->scheme->name));
	else if (lacks_tested_labels(delivery))
		lt_warn(
		    "some of the labels that contract %s tested are missing, so machine labels that people found wrong may be accepted; give the same --labels as to lt-certify",
		    contract);
	else if (!is_whole && permit->certified && has_later_labels(delivery))
		lt_warn(
		    "people labelled more items after contract %s was tested; if all shards together accept A labels, the bound on those is %s x %s / A",
		    contract, lt_format_term(lt_get_number(permit->result, "error")).text,
		    lt_format_count(tested).text);
	else if (is_whole && permit->certified && accepted < tested && accepted > 0)
		lt_warn(
		    "people labelled %s accepted items after contract %s was tested; the bound on the %s that remain is %s",
		    lt_format_count(tested - accepted).text, contract, lt_format_count(accepted).text,
		    lt_format_term(
		        lt_bound_on_the_rest(lt_get_number(permit->result, "error"), tested, accepted))
		        .text);
}

static void require_schema_column(const LtResponses *responses)
{
	for (guint i = 0; i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		if (!*row->schema)
			lt_die(
			    "%s:%zu: the results are for several schemas, and this label names none; add a schema column",
			    row->file, row->line);
	}
}

bool lt_export(struct lt_options *options, const GPtrArray *permits, struct lt_file *manifest)
{
	lt_allow_rescan(options);
	g_autoptr(LtResponses) responses = lt_load_responses(options, options->label_files);
	if (permits->len > 1)
		require_schema_column(responses);
	g_autoptr(LtKeymap) labelled = lt_responses_keys(responses);
	g_autoptr(GPtrArray) schemes = g_ptr_array_new();
	g_autofree struct lt_delivery *deliveries = g_new0(struct lt_delivery, permits->len);
	bool single_sources = true;
	for (guint i = 0; i < permits->len; i++) {
		const LtPermit *permit = deliveries[i].permit = permits->pdata[i];
		deliveries[i].scheme = permit->scheme;
		deliveries[i].people = lt_people_new(responses, permit->scheme->name, permits->len > 1);
		require_outside_labels(&deliveries[i]);
		g_ptr_array_add(schemes, permit->scheme);
		single_sources = single_sources && permit->sources->len == 1;
	}

	struct export_job job = { options, deliveries, permits->len, schemes, labelled,
		lt_begin_output(options->output), NULL, 0 };
	if (manifest)
		export_shard(&job, manifest);
	else if (!(single_sources && lt_output_can_restart(job.output) && export_while_scanning(&job)))
		export_after_scanning(&job);
	lt_end_output(job.output);
	bool in_force = true;
	for (guint i = 0; i < permits->len; i++) {
		compare_with_result(
		    &deliveries[i], manifest ? manifest->name : lt_first_name(options->files), !manifest);
		in_force = in_force && !deliveries[i].stale && !deliveries[i].permit->blocker &&
		    !lacks_tested_labels(&deliveries[i]);
		lt_people_free(deliveries[i].people);
	}
	return in_force;
}
