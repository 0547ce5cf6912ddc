#include "cmd/core/calibrate.h"

#include "cmd/core/join.h"
#include "cmd/core/reliability.h"
#include "cmd/core/results.h"
#include "cmd/core/scan.h"
#include "libio/number.h"

const char *const lt_fit_names[LT_FITS + 1] = { "identity", "platt", "isotonic", NULL };

struct fitting {
	struct lt_calibrator calibrator;
	enum lt_fit tried;
	size_t labels;
	struct lt_reliability raw,
	    calibrated; /* the second from fits that did not see the label, where it can be */
	double tried_brier;
};

/* In the order of the items' keys, which is as good as random. */
static GArray *outcomes_of(LtJudge *judge, const LtPeople *people, size_t tier)
{
	GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(struct lt_outcome));
	g_autofree const struct lt_entry **entries =
	    g_new0(const struct lt_entry *, judge->cascade->tiers + 1);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->standing != LT_DRAWN || (people->has_dev && item->half != LT_DEV_HALF))
			continue;
		lt_cascade_at(judge->cascade, item->key, item->place, entries);
		const struct lt_entry *entry = entries[tier];
		if (!entry || !entry->label || signbit(entry->confidence))
			continue;
		struct lt_value machine = lt_judge_machine(judge, tier, item, entry),
		                truth = lt_judge_people(judge, item, LT_REQUESTED_ANSWERS).value;
		struct lt_outcome outcome = { entry->confidence, lt_judge_agrees(judge, &machine, &truth) };
		g_array_append_val(outcomes, outcome);
	}
	return outcomes;
}

static struct fitting fit_outcomes(const GArray *array, enum lt_fit wanted)
{
	const struct lt_outcome *outcomes = (struct lt_outcome *)array->data;
	struct fitting fitting = { .tried = wanted == LT_FITS ? lt_fit_for(array->len) : wanted,
		.labels = array->len,
		.tried_brier = NAN };
	if (array->len > 0)
		fitting.calibrated = fitting.raw = lt_reliability(outcomes, array->len);
	if (array->len < 2)
		return fitting;
	g_autofree struct lt_outcome *held_out = g_new(struct lt_outcome, array->len);
	lt_need_memory(lt_cross_calibrate(fitting.tried, outcomes, array->len, held_out));
	struct lt_reliability tried = lt_reliability(held_out, array->len);
	fitting.tried_brier = tried.brier;
	if (wanted != LT_FITS || tried.brier < fitting.raw.brier) {
		fitting.calibrated = tried;
		lt_need_memory(lt_calibrator_fit(&fitting.calibrator, fitting.tried, outcomes, array->len));
	}
	return fitting;
}

static json_t *describe_calibrator(const struct lt_calibrator *calibrator)
{
	json_t *json = json_pack("{s:s}", "method", lt_fit_names[calibrator->fit]);
	if (calibrator->fit == LT_PLATT)
		json_object_update_new(json,
		    json_pack("{s:o, s:o}", "slope", lt_json_figure(calibrator->slope), "intercept",
		        lt_json_figure(calibrator->intercept)));
	if (calibrator->fit == LT_ISOTONIC) {
		json_t *knots = json_array();
		for (size_t i = 0; i < calibrator->knots; i++)
			json_array_append_new(
			    knots, json_pack("[f, o]", calibrator->x[i], lt_json_figure(calibrator->y[i])));
		json_object_set_new(json, "knots", knots);
	}
	return json;
}

static char *statement_of(const struct fitting *fitting, const char *source)
{
	static const char *const fits[] = { "", "Platt scaling", "Isotonic regression" };
	struct lt_digits labels = lt_format_count(fitting->labels);
	if (fitting->calibrator.fit != LT_IDENTITY)
		return g_strdup_printf(
		    "%s on %s labels takes the cross-validated Brier score of %s from %.4f to %.4f.",
		    fits[fitting->calibrator.fit], labels.text, lt_q(source), fitting->raw.brier,
		    fitting->calibrated.brier);
	if (fitting->tried != LT_IDENTITY && fitting->labels >= 2)
		return g_strdup_printf(
		    "The confidences of %s are kept: %s on %s labels gave a cross-validated Brier score of %.4f, against their own %.4f.",
		    lt_q(source), fits[fitting->tried], labels.text, fitting->tried_brier,
		    fitting->raw.brier);
	return g_strdup_printf(
	    "The confidences of %s are kept as they are, with %s label%s to judge them by.", lt_q(source),
	    labels.text, lt_plural(fitting->labels));
}

static json_t *result_of(const LtJoin *join, LtJudge *judge, size_t tier, const struct fitting *fitting)
{
	const char *source = judge->cascade->names->pdata[tier];
	double known = fitting->labels ? 1 : NAN;
	json_t *metrics = json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "source", source,
	    "calibrator", describe_calibrator(&fitting->calibrator), "brier",
	    lt_json_figure(known * fitting->calibrated.brier), "ece",
	    lt_json_figure(known * fitting->calibrated.ece), "raw_brier",
	    lt_json_figure(known * fitting->raw.brier), "raw_ece", lt_json_figure(known * fitting->raw.ece),
	    "reliability", lt_describe_bins(&fitting->calibrated), "raw_reliability",
	    lt_describe_bins(&fitting->raw));
	g_autofree char *statement = statement_of(fitting, source);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	lt_judge_notes(judge, notes);
	const struct lt_result result = { .contract = "calibration",
		.kind = "calibration",
		.schema = join->schema,
		.method = lt_fit_names[fitting->calibrator.fit],
		.status = fitting->labels ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.confidence = NAN,
		.alpha = NAN,
		.labels_used = fitting->labels,
		.notes = notes };
	return lt_result_new(&result, metrics, lt_describe_subject(judge));
}

struct applying {
	const LtCascade *cascade;
	const struct fitting *fittings;
	const LtWriter *writer;
};

/* Nine places are more than any fit can support, and printf would take longer than the rest of the row. */
static struct lt_text format_probability(double probability, char digits[static 11])
{
	uint32_t billionths = (uint32_t)lround(probability * 1e9);
	for (size_t i = 10; i >= 2; i--, billionths /= 10)
		digits[i] = (char)('0' + billionths % 10);
	digits[0] = (char)('0' + billionths);
	digits[1] = '.';
	size_t length = 11;
	while (digits[length - 1] == '0')
		length--;
	return (struct lt_text){ digits, length - (length == 2) };
}

static bool apply_to_row(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error)
{
	(void)thread, (void)error;
	const struct applying *applying = data;
	const LtCascade *cascade = applying->cascade;
	uint32_t tier = cascade->tier_of[prediction->part->code];
	struct lt_cell cell = *row->role[LT_CALIBRATED];
	char digits[11];
	if (tier < cascade->tiers && (!prediction->usable || signbit(prediction->confidence)))
		cell = lt_no_cell;
	else if (tier < cascade->tiers)
		cell = (struct lt_cell){
			format_probability(
			    lt_calibrator_apply(&applying->fittings[tier].calibrator, prediction->confidence),
			    digits),
			LT_STRING
		};
	lt_rewrite_row(applying->writer, out, cell, row);
	return true;
}

static void apply_fittings(
    struct lt_scan *scan, const LtJoin *join, const LtCascade *cascade, const struct fitting *fittings)
{
	g_autoptr(LtWriter) writer = lt_writer_new(lt_format_for(join->options->output, scan->format), false);
	lt_writer_extend(writer, scan->columns, LT_CALIBRATED, LT_NUMBERS, false);
	struct applying applying = { cascade, fittings, writer };
	scan->visit = apply_to_row;
	scan->visits_other_schemas = true;
	scan->data = &applying;
	scan->output = lt_begin_output(join->options->output);
	lt_put_header(scan->output, writer);
	lt_rescan(scan, join->index);
	lt_end_output(scan->output);
	scan->data = NULL;
}

void lt_calibrate(struct lt_options *options, enum lt_fit fit, bool apply)
{
	if (apply)
		lt_allow_rescan(options);
	struct lt_scan scan = { .options = options, .needs_rows = apply };
	g_autoptr(LtJoin) join = lt_join_scanned(&scan, NULL);
	g_autoptr(LtCascade) cascade = lt_cascade_or_all(options, join->index, join->index_schema);
	lt_check_ids(cascade, join->people);
	if (lt_cascade_tally(cascade).with_confidence == 0)
		lt_die(
		    "%s: there are no confidences to calibrate; name their column with --column confidence=NAME",
		    cascade->file);
	g_autoptr(LtJudge) judge = lt_judge_new(options->scheme, cascade, join->people);
	g_autofree struct fitting *fittings = g_new(struct fitting, cascade->tiers);
	json_auto_t *results = json_array();
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		g_autoptr(GArray) outcomes = outcomes_of(judge, join->people, tier);
		fittings[tier] = fit_outcomes(outcomes, fit);
		json_array_append_new(results, result_of(join, judge, tier, &fittings[tier]));
	}
	if (apply)
		apply_fittings(&scan, join, cascade, fittings);
	else
		lt_deliver_results(options, results);
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		lt_calibrator_free(&fittings[tier].calibrator);
	lt_scan_clear(&scan);
}
