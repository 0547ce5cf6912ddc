#include "cmd/study/plan.h"

#include <unistd.h>

#include "cmd/core/results.h"
#include "cmd/study/advice.h"
#include "cmd/study/ledger.h"
#include "cmd/study/progress.h"
#include "cmd/study/sheet.h"
#include "cmd/study/summary.h"
#include "libio/report/report.h"

#define RESULTS "out/results.jsonl"

static void clear_prospect(void *prospect)
{
	lt_prospect_clear(prospect);
}

static GArray *prospects_of(LtStudy *study)
{
	GArray *prospects = g_array_new(FALSE, FALSE, sizeof(struct lt_prospect));
	g_array_set_clear_func(prospects, clear_prospect);
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_prospect prospect = lt_prospect_of(study, study->books->pdata[b]);
		g_array_append_val(prospects, prospect);
	}
	return prospects;
}

static struct lt_prospect *each(const GArray *prospects)
{
	return (struct lt_prospect *)prospects->data;
}

/* A round is logged before it is written, so a crash between the two leaves only the file to make. */
static bool restore_rounds(const LtStudy *study)
{
	bool restored = false;
	for (guint r = 0; r < study->rounds->len; r++) {
		g_autofree char *name = lt_round_name(r + 1), *path = lt_config_path(study->config, name);
		struct lt_round_rows rows = lt_rows_of_round(study, study->rounds->pdata[r]);
		if (rows.awaited == 0 || rows.answered > 0 || access(path, F_OK) == 0)
			continue;
		g_autoptr(GString) sheet =
		    lt_round_sheet(study, json_object_get(study->rounds->pdata[r], "asks"));
		lt_write_round(study, r + 1, sheet);
		restored = true;
	}
	return restored;
}

/* Draws that need no new answer make a round with none, and with no file. */
static void issue_round(LtStudy *study, json_t *asks)
{
	size_t rows = 0, round = study->rounds->len + 1;
	g_autoptr(GString) purposes = g_string_new(NULL);
	LT_EACH (ask, asks) {
		size_t count = json_array_size(json_object_get(ask, "rows"));
		g_string_append_printf(
		    purposes, "%s%s %zu", purposes->len ? ", " : "", lt_get_string(ask, "purpose"), count);
		rows += count;
	}
	if (rows == 0) {
		lt_record(study, "round", json_pack("{s:O}", "asks", asks), "No new answer is needed.");
		return;
	}
	g_autoptr(GString) sheet = lt_round_sheet(study, asks);
	g_autofree char *name = lt_round_name(round);
	lt_record(study, "round",
	    json_pack("{s:o, s:s, s:O}", "round", lt_json_count(round), "file", name, "asks", asks),
	    "%s has these rows: %s.", name, purposes->str);
	lt_write_round(study, round, sheet);
}

static bool results_are_stored(const LtStudy *study, const GString *text)
{
	g_autofree char *path = lt_config_path(study->config, RESULTS), *stored = NULL;
	return g_file_get_contents(path, &stored, NULL, NULL) && g_str_equal(stored, text->str);
}

static void say(const LtStudy *study, const GArray *prospects, const json_t *results, bool is_behind)
{
	const char *command;
	json_auto_t *steps = lt_shown_steps(study, each(prospects), is_behind, &command);
	g_autoptr(GPtrArray) alarms = lt_study_alarms(study, each(prospects));
	g_autoptr(GString) text = g_string_new(NULL);
	lt_report_status(text, results, alarms, steps, command);
	lt_write_text(study->options->output, text);
}

/* Returns whether they are new. */
static bool store_results(const LtStudy *study, const json_t *results)
{
	g_autoptr(GString) text = lt_jsonl_of(results);
	if (results_are_stored(study, text))
		return false;
	g_autofree char *path = lt_config_path(study->config, RESULTS);
	lt_make_folder(study->config, "out");
	lt_write_text(path, text);
	return true;
}

static bool is_wrong(const LtStudy *study, const GArray *prospects, const json_t *results)
{
	g_autoptr(GPtrArray) alarms = lt_study_alarms(study, each(prospects));
	return alarms->len > 0 ||
	    lt_any_result(results, 1U << LT_VIOLATED | 1U << LT_STALE | 1U << LT_INFEASIBLE);
}

/* Whether a run would test, or ask for something. */
static bool has_work(const LtStudy *study, const GArray *prospects)
{
	json_auto_t *asks = lt_plan_round(study, each(prospects));
	return lt_any_is_due(study, each(prospects)) || json_array_size(asks) > 0;
}

int lt_plan(LtStudy *study, bool quiet)
{
	bool is_new = restore_rounds(study);
	g_autoptr(GArray) prospects = prospects_of(study);
	if (study->options->scanned && lt_any_is_due(study, each(prospects)))
		return LT_EXIT_TESTS_DUE;
	json_auto_t *asks = lt_plan_round(study, each(prospects));
	if (json_array_size(asks) > 0) {
		issue_round(study, asks);
		lt_study_update(study);
		/* The round has taken items out of the inventory, and draws that need no answer may make a
		 * test due. */
		g_array_unref(prospects);
		prospects = prospects_of(study);
		if (study->options->scanned && has_work(study, prospects))
			return LT_EXIT_TESTS_DUE;
	}
	json_auto_t *results = lt_study_results(study, each(prospects));
	is_new = store_results(study, results) || is_new;
	bool speaks = quiet ? is_wrong(study, prospects, results) : is_new || !study->options->scanned;
	if (speaks)
		say(study, prospects, results, lt_any_is_due(study, each(prospects)));
	return quiet && speaks ? LT_EXIT_NOT_MET : 0;
}

static bool run_would_change(const LtStudy *study, const GArray *prospects, const json_t *results)
{
	g_autoptr(GString) text = lt_jsonl_of(results);
	return has_work(study, prospects) || !results_are_stored(study, text);
}

int lt_show_status(LtStudy *study)
{
	g_autoptr(GArray) prospects = prospects_of(study);
	json_auto_t *results = lt_study_results(study, each(prospects));
	say(study, prospects, results, run_would_change(study, prospects, results));
	return lt_checked_status(study->options, results);
}

int lt_verify_results(LtStudy *study)
{
	g_autoptr(GArray) prospects = prospects_of(study);
	json_auto_t *results = lt_study_results(study, each(prospects));
	g_autofree char *path = lt_config_path(study->config, RESULTS);
	if (access(path, F_OK) != 0)
		lt_die("%s: the file is missing; lt-study run writes it", path);
	if (run_would_change(study, prospects, results))
		lt_die(
		    "%s: these are not the results that the log and the inputs give; either it was edited, or an input has changed since lt-study run",
		    path);
	for (guint b = 0; b < prospects->len; b++)
		lt_review_verify(each(prospects)[b].review);
	return 0;
}
