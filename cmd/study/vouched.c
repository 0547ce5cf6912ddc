#include "cmd/study/vouched.h"

#include "cmd/study/answer-files.h"
#include "cmd/study/recheck.h"
#include "cmd/study/terms.h"
#include "libio/number.h"

LtLog *lt_open_vouched_log(const char *path)
{
	LtLog *log = lt_open_log(path, LT_LOG_WRITE);
	if (lt_log_length(log) > 0 && json_object_get(lt_entry(log, 0), "seed"))
		lt_die(
		    "%s: this is a study's log, and only the answers to its requests count; give its --config, and no --labels",
		    path);
	return log;
}

LtPredictions *lt_vouched_predictions(struct lt_options *options, const LtConfig *config)
{
	g_autoptr(GPtrArray) names =
	    options->label_files->len ? g_ptr_array_new() : lt_files_in(config, "labels");
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = lt_config_path(config, names->pdata[i]);
		lt_protect_input(options, path);
		g_ptr_array_add(options->label_files, lt_file_new(path));
	}
	return lt_predictions_new(config, options);
}

/* An item's answers when a test first read them. */
struct first_reading {
	const json_t *entry;
	size_t count;
	const struct lt_response *at[];
};

static LtKeymap *first_readings(const struct lt_ground *ground, GPtrArray *owned)
{
	LtKeymap *readings = lt_keymap_new(0);
	for (size_t e = 0; e < lt_log_length(ground->log); e++) {
		const json_t *entry = lt_entry(ground->log, e), *receipts = json_object_get(entry, "answers");
		if (!lt_member_is(entry, "event", "answers") ||
		    !lt_member_is(entry, "schema", ground->join.schema))
			continue;
		/* An item's answers lie side by side. */
		for (size_t start = 0, end = 1; start < json_array_size(receipts); start = end++) {
			const json_t *key = json_array_get(json_array_get(receipts, start), 0);
			while (json_equal(key, json_array_get(json_array_get(receipts, end), 0)))
				end++;
			struct first_reading *reading =
			    g_malloc(sizeof *reading + (end - start) * sizeof *reading->at);
			*reading = (struct first_reading){ entry, end - start };
			g_ptr_array_add(owned, reading);
			for (size_t i = start; i < end; i++) {
				g_ptr_array_add(owned,
				    lt_response_in(ground->log, entry, json_array_get(receipts, i),
				        ground->join.responses));
				reading->at[i - start] = owned->pdata[owned->len - 1];
			}
			lt_keymap_put(readings, lt_key_in(ground->log, entry, key), reading);
		}
	}
	ground->join.people->spellings = ground->join.responses->spellings->len;
	return readings;
}

static bool may_be_tuned(const struct lt_ground *ground, const LtCascade *cascade)
{
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (!lt_is_untuned(ground, cascade->names->pdata[tier]))
			return true;
	return false;
}

GPtrArray *lt_vouch(struct lt_ground *ground, const struct lt_docket *docket)
{
	const LtJoin *join = &ground->join;
	const struct lt_contract *contract = lt_docket_at(docket, 0);
	GPtrArray *owned = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(LtKeymap) readings = first_readings(ground, owned);
	g_autoptr(LtCascade) cascade =
	    lt_cascade_new(join->options, join->index, join->index_schema, contract->cascade);
	lt_check_ids(cascade, join->people);
	g_autoptr(LtJudge) judge = lt_judge_new(contract->scheme, cascade, join->people);
	g_autofree char *digest = lt_cascade_digest(cascade);
	bool is_risk = docket->kind == LT_SELECTIVE_RISK,
	     needs_fresh_draws =
	         is_risk && !lt_uses_dev(docket, join->people) && may_be_tuned(ground, cascade);
	json_auto_t *receipts = json_array();
	size_t spent = 0;
	for (guint i = 0; i < join->people->items->len; i++) {
		struct lt_item *item = lt_people_item(join->people, i);
		const struct first_reading *reading = lt_keymap_get(readings, item->key);
		for (size_t a = 0; a < item->all.count; a++)
			lt_judge_answer(judge, item->all.at[a]);
		for (size_t a = 0; !reading && a < item->requested.count; a++)
			json_array_append_new(receipts, lt_receipt_of(item->requested.at[a]));
		/* A contract that compares people may well gain their answers one by one. */
		if (!reading || item->requested.count == 0 ||
		    (!is_risk && item->requested.count > reading->count))
			continue;
		if (item->half == LT_DEV_HALF && lt_uses_dev(docket, join->people))
			continue;
		item->requested = lt_answers_to_test(judge, item->key,
		    (struct lt_answers){ (const struct lt_response **)reading->at, reading->count },
		    item->requested);
		item->left = needs_fresh_draws && !lt_member_is(reading->entry, "predictions", digest);
		spent += item->left;
	}
	if (spent > 0)
		lt_warn(
		    "%s answer%s read before the predictions changed, and cannot test them; draw more, or give --untuned if nothing was chosen or tuned on them",
		    lt_format_count(spent).text, spent == 1 ? " was" : "s were");
	if (lt_log_length(ground->log) == 0)
		lt_append_entry(
		    ground->log, "start", json_object(), "A log for labels that the user vouches for.");
	if (json_array_size(receipts) > 0)
		lt_append_entry(ground->log, "answers",
		    json_pack("{s:s, s:s, s:O}", "schema", join->schema, "predictions", digest, "answers",
		        receipts),
		    "%s blind answers were read.", lt_format_count(json_array_size(receipts)).text);
	size_t draws = join->people->numbered ? join->people->last_draw : 0;
	ground->sizes = (struct lt_situation){ .occasion = join->options->retest ? LT_RETEST : LT_NOW,
		.ready = draws,
		.answered = draws,
		.requested = draws };
	ground->may_test = true;
	return owned;
}
