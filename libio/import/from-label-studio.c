/* Label Studio's JSON export: its annotations as labels, or its predictions. */
#include "libio/import/label-studio.h"

struct task {
	struct lt_worker *worker;
	struct lt_cells cells;
	bool has_one_question; /* or else each control is a schema */
};

/* The marks of one control. */
struct run {
	const struct lt_mark *first, *end;
};

static struct run run_from(const GArray *marks, const struct lt_mark *first)
{
	struct run run = { first, first };
	while (run.end != (const struct lt_mark *)marks->data + marks->len &&
	    lt_text_equal(run.end->control, first->control))
		run.end++;
	return run;
}

/* A prediction with no score of its own is as sure as its least sure result. */
static struct lt_cell lowest_score(struct lt_worker *worker, struct run run)
{
	struct lt_cell lowest = lt_no_cell;
	double least = G_MAXDOUBLE, number;
	for (const struct lt_mark *mark = run.first; mark != run.end; mark++) {
		struct lt_value score = lt_value_member(mark->result, "score");
		if (lt_value_number(score, &number) && number < least) {
			least = number;
			lowest = lt_worker_cell(worker, score);
		}
	}
	return lowest;
}

static bool write_answer(struct lt_worker *worker, struct lt_cells cells, struct run run, GError **error)
{
	for (const struct lt_mark *mark = run.first; mark != run.end; mark++)
		if (!lt_add_mark(worker, mark, error))
			return false;
	cells.of[LT_LABEL] = lt_worker_label(worker, false);
	if (worker->importer->predicts && cells.of[LT_CONFIDENCE].type == LT_ABSENT)
		cells.of[LT_CONFIDENCE] = lowest_score(worker, run);
	lt_put_cells(worker, &cells);
	return true;
}

/* The control that --control names; else the one that is named as the schema; else the only one. */
static struct run choose_control(struct lt_worker *worker, struct lt_text schema)
{
	const char *control = worker->asked->control;
	const GArray *marks = worker->parts;
	struct run chosen = { 0 };
	for (guint i = 0; i < marks->len;) {
		struct run run = run_from(marks, &g_array_index(marks, struct lt_mark, i));
		if (lt_text_equal(run.first->control, control ? lt_text_of(control) : schema))
			chosen = run;
		i += (guint)(run.end - run.first);
	}
	for (guint i = 0; i < marks->len; i++) {
		struct lt_text name = g_array_index(marks, struct lt_mark, i).control;
		if (!control && !chosen.first)
			lt_note_when(LT_FAIL_IF_SEVERAL, worker,
			    "the controls %s have answers; choose one with --control", name);
		else if (!chosen.first || !lt_text_equal(name, chosen.first->control))
			lt_note_on(worker, "left out a result of the control %s", name);
	}
	if (control || marks->len == 0)
		return chosen;
	/* Where controls are named as the schemas, the only one that was used may be another question's. */
	lt_note_when(LT_FAIL_IF_SEVERAL, worker,
	    "only some answers are under a control with their schema's name; choose one with --control",
	    lt_text_of(chosen.first ? "named" : "only"));
	return chosen.first ? chosen : run_from(marks, (const struct lt_mark *)marks->data);
}

static bool write_results(
    const struct task *task, struct lt_cells cells, struct lt_value holder, GError **error)
{
	struct lt_worker *worker = task->worker;
	struct lt_value results = lt_value_member(holder, "result");
	if (!lt_value_is(results, LT_JSON_ARRAY))
		return lt_refuse(worker, holder, error, "%s",
		    lt_value_is(holder, LT_JSON_PRIMITIVE)
		        ? "the export has only a number here, not the results; export a snapshot that includes them"
		        : "expected an object with an array 'result'");
	lt_answer_begin(&worker->answer);
	if (!lt_find_marks(worker, results, error))
		return false;
	const GArray *marks = worker->parts;
	if (task->has_one_question || marks->len == 0)
		return write_answer(worker, cells, choose_control(worker, cells.of[LT_SCHEMA].text), error);
	for (guint i = 0; i < marks->len;) {
		struct run run = run_from(marks, &g_array_index(marks, struct lt_mark, i));
		cells.of[LT_SCHEMA] = (struct lt_cell){ run.first->control, LT_STRING };
		lt_answer_begin(&worker->answer);
		if (!write_answer(worker, cells, run, error))
			return false;
		i += (guint)(run.end - run.first);
	}
	return true;
}

static bool began_as_prediction(struct lt_value annotation)
{
	struct lt_value results = lt_value_member(annotation, "result");
	LT_EACH_CHILD (result, results)
		if (lt_text_starts(lt_value_raw(lt_value_member(result, "origin")), "prediction"))
			return true;
	return !lt_value_is_null(lt_value_member(annotation, "parent_prediction")) ||
	    lt_value_size(lt_value_member(annotation, "prediction")) > 0;
}

static struct lt_cell author_of(struct lt_worker *worker, struct lt_value annotation)
{
	struct lt_value user = lt_value_member(annotation, "completed_by");
	if (!lt_value_is(user, LT_JSON_OBJECT))
		return lt_worker_name(worker, user);
	struct lt_cell email = lt_worker_name(worker, lt_value_member(user, "email"));
	return email.type != LT_ABSENT ? email : lt_worker_name(worker, lt_value_member(user, "id"));
}

static bool write_annotations(const struct task *task, struct lt_value whole, GError **error)
{
	struct lt_worker *worker = task->worker;
	struct lt_value annotations = lt_value_member(whole, "annotations");
	if (lt_value_size(annotations) == 0) {
		lt_note(worker, "a task has no annotation, so its row has no label");
		lt_put_cells(worker, &task->cells);
	}
	LT_EACH_CHILD (annotation, annotations) {
		struct lt_cells cells = task->cells;
		cells.of[LT_ANNOTATOR] = author_of(worker, annotation);
		if (lt_value_says(lt_value_member(annotation, "was_cancelled"), "true")) {
			lt_note(worker, "an annotation was cancelled, so its row has no label");
			lt_put_cells(worker, &cells);
			continue;
		}
		bool saw_machine = began_as_prediction(annotation);
		cells.of[LT_SAW_MACHINE] =
		    (struct lt_cell){ lt_text_of(saw_machine ? "true" : "false"), LT_LITERAL };
		if (saw_machine)
			lt_note(worker,
			    "an annotation started from a prediction, so it is marked saw_machine and tests nothing");
		else if (lt_value_size(lt_value_member(whole, "predictions")) > 0)
			lt_note(worker,
			    "an annotation counts as blind, though its task has a prediction; check that those were hidden");
		if (!write_results(task, cells, annotation, error))
			return false;
	}
	return true;
}

static bool write_predictions(const struct task *task, struct lt_value whole, GError **error)
{
	struct lt_worker *worker = task->worker;
	struct lt_value predictions = lt_value_member(whole, "predictions");
	size_t before = worker->out->len;
	LT_EACH_CHILD (prediction, predictions) {
		struct lt_text version =
		    lt_worker_name(worker, lt_value_member(prediction, "model_version")).text;
		const char *source = worker->asked->source;
		if (source && version.length > 0 && !lt_text_equal(version, lt_text_of(source))) {
			lt_note_on(worker, "left out a prediction of the model version %s", version);
			continue;
		}
		lt_note_when(LT_FAIL_IF_SEVERAL, worker,
		    "the predictions are of the model versions %s; choose one with --source",
		    source ? lt_no_cell.text : version);
		struct lt_cells cells = task->cells;
		cells.of[LT_CONFIDENCE] = lt_worker_name(worker, lt_value_member(prediction, "score"));
		if (!write_results(task, cells, prediction, error))
			return false;
	}
	if (worker->out->len == before) {
		lt_note(worker, "a task has no prediction, so its row has no label");
		lt_put_cells(worker, &task->cells);
	}
	return true;
}

static bool read_id(struct task *task, struct lt_value whole, struct lt_value data, GError **error)
{
	struct lt_worker *worker = task->worker;
	const char *key = lt_id_key(worker->asked, NULL);
	struct lt_cell *id = &task->cells.of[LT_ID];
	if (key || id->type == LT_ABSENT)
		*id = lt_worker_name(worker, lt_value_find(data, key ? key : "id"));
	if (!key && id->type == LT_ABSENT) {
		lt_note(worker,
		    "the id is Label Studio's number for a task; name a key of its data with --column id=KEY");
		*id = lt_worker_name(worker, lt_value_member(whole, "id"));
	}
	return id->type != LT_ABSENT ||
	    lt_refuse(worker, data, error, "the task's data has no '%s'", key ? key : "id");
}

static bool convert(
    struct lt_worker *worker, const struct lt_record *record, struct lt_value whole, GError **error)
{
	(void)record;
	const struct lt_import *asked = worker->asked;
	struct lt_value data = lt_value_member(whole, "data");
	if (!lt_value_is(data, LT_JSON_OBJECT))
		return lt_refuse(worker, whole, error,
		    "expected a task, with an object 'data'; export as JSON, not JSON-MIN");
	struct task task = { worker, .cells = lt_usual_cells(asked) };
	struct lt_cell *cells = task.cells.of;
	for (size_t i = 0; i < G_N_ELEMENTS(lt_task_keys); i++)
		cells[lt_task_keys[i].role] =
		    lt_worker_name(worker, lt_value_member(data, lt_task_keys[i].key));
	bool is_ours = cells[LT_ID].type != LT_ABSENT;
	/* Results name only the controls that were used, and a row for an unused one must have its schema
	 * too. */
	task.has_one_question =
	    is_ours || asked->schema || asked->control || asked->sets || worker->importer->predicts;
	if (cells[LT_SCHEMA].type == LT_ABSENT) {
		cells[LT_SCHEMA] = lt_string_cell(asked->schema || is_ours ? asked->schema : asked->control);
	} else if (asked->schema && !lt_text_equal(cells[LT_SCHEMA].text, lt_text_of(asked->schema))) {
		lt_note_on(worker, "left out a task of the schema %s", cells[LT_SCHEMA].text);
		return true;
	}
	return read_id(&task, whole, data, error) &&
	    (worker->importer->predicts ? write_predictions : write_annotations)(&task, whole, error);
}

bool lt_from_label_studio(struct lt_importer *importer, GError **error)
{
	unsigned of_labels = LT_HAS(LT_SAW_MACHINE);
	for (size_t i = 0; i < G_N_ELEMENTS(lt_task_keys); i++)
		of_labels |= LT_HAS(lt_task_keys[i].role);
	lt_choose_columns(
	    importer, LT_JSONL, importer->predicts ? LT_HAS(LT_SCHEMA) | LT_HAS(LT_CONFIDENCE) : of_labels);
	return lt_begin_rows(importer, error) &&
	    lt_read_all_json(importer, &(struct lt_json_format){ { { "[", "" } }, convert, NULL }, error);
}
