#include "cmd/study/study.h"

#include <unistd.h>

#include "cmd/study/answer-files.h"
#include "cmd/study/intake.h"
#include "cmd/study/ledger.h"
#include "cmd/study/progress.h"
#include "cmd/study/samples.h"
#include "cmd/study/sheet.h"
#include "cmd/study/state.h"
#include "cmd/study/traces.h"
#include "libio/number.h"

static bool has(const LtConfig *config, const char *name)
{
	g_autofree char *path = lt_config_path(config, name);
	return access(path, F_OK) == 0;
}

bool lt_is_study(const struct lt_options *options, const LtConfig *config)
{
	return options->label_files->len == 0 && options->files->len == 0 &&
	    (options->looks || options->when_due || has(config, "looks.log") || has(config, "state") ||
	        has(config, "requests"));
}

GPtrArray *lt_contracts_on(const LtConfig *config, const char *schema)
{
	GPtrArray *contracts = g_ptr_array_new();
	for (guint i = 0; i < config->contracts->len; i++)
		if (g_str_equal(g_array_index(config->contracts, struct lt_contract, i).scheme->name, schema))
			g_ptr_array_add(contracts, &g_array_index(config->contracts, struct lt_contract, i));
	return contracts;
}

static void add_sources(GPtrArray *sources, const GPtrArray *more)
{
	for (guint i = 0; i < more->len; i++)
		if (!g_ptr_array_find_with_equal_func(sources, more->pdata[i], g_str_equal, NULL))
			g_ptr_array_add(sources, more->pdata[i]);
}

static void add_book(LtStudy *study, size_t place)
{
	const struct lt_schema *schema = &g_array_index(study->config->schemas, struct lt_schema, place);
	g_autoptr(GPtrArray) contracts = lt_contracts_on(study->config, schema->scheme->name);
	if (contracts->len == 0)
		return;
	struct lt_book *book = g_new(struct lt_book, 1);
	*book = (struct lt_book){ .place = place,
		.name = schema->scheme->name,
		.scheme = schema->scheme,
		.cascade = schema->cascade,
		.is_pooled = study->config->humans.dev_fraction == 0,
		.sources = g_ptr_array_new(),
		.contracts = g_ptr_array_ref(contracts),
		.cases = g_ptr_array_new(),
		.asks = g_ptr_array_new(),
		.samples = g_ptr_array_new(),
		.case_at = lt_keymap_new(0),
		.ties = g_ptr_array_new() };
	add_sources(book->sources, book->cascade);
	for (guint i = 0; i < contracts->len; i++) {
		const struct lt_contract *contract = contracts->pdata[i];
		book->kinds |= 1U << contract->kind;
		book->is_pooled = book->is_pooled || contract->method == LT_POOLED;
		add_sources(book->sources, contract->cascade);
	}
	g_ptr_array_add(study->books, book);
}

static void open_log(LtStudy *study, enum lt_log_access access)
{
	const LtConfig *config = study->config;
	g_autofree char *usual = lt_config_path(config, "looks.log");
	const char *path = study->options->looks ? study->options->looks : usual;
	lt_protect_input(study->options, path);
	bool has_traces = lt_has_traces(config), has_log = g_file_test(path, G_FILE_TEST_EXISTS);
	/* A new log keeps its record in state/ if that is there. For one that is lost, nothing is made. */
	if (study->writes && !has_traces)
		lt_make_folder(config, "state");
	study->log = lt_open_log(path, has_traces && !has_log ? LT_LOG_READ : access);
	study->length_on_disk = lt_log_length(study->log);
	if (study->length_on_disk == 0 && has_traces)
		lt_die(
		    "%s: the log is missing or empty, but the study has requests or results; restore it, since starting again would forget its looks",
		    path);
}

static void check_start(const LtStudy *study)
{
	const LtConfig *config = study->config;
	const json_t *start = lt_entry(study->log, 0);
	g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, config->seed);
	if (!json_object_get(start, "seed"))
		lt_die("%s: this is not a study's log, but one of labels that were given with --labels",
		    lt_log_path(study->log));
	if (!lt_member_is(start, "seed", seed))
		lt_die(
		    "%s: seed is %s, but the study began with %s, and its draws depend on that; set it back",
		    config->path, seed, lt_get_string(start, "seed"));
	if (lt_get_number(start, "dev_fraction") != config->humans.dev_fraction)
		lt_die(
		    "%s: dev_fraction is %s, but the study began with %s, and dev labels must never test; set it back",
		    config->path, lt_format_number(config->humans.dev_fraction).text,
		    lt_format_number(lt_get_number(start, "dev_fraction")).text);
}

static void start(LtStudy *study)
{
	const LtConfig *config = study->config;
	size_t items = 0;
	double error = NAN, answers_per_draw = 0;
	for (guint b = 0; b < study->books->len; b++) {
		items = MAX(items, lt_items_of(study, study->books->pdata[b], LT_SAMPLED));
		answers_per_draw += lt_answers_per_draw(lt_overlap_of(study, study->books->pdata[b], true));
	}
	for (guint i = 0; i < config->contracts->len; i++)
		error = fmin(error, g_array_index(config->contracts, struct lt_contract, i).error);
	bool varies = answers_per_draw > study->books->len || config->humans.min_per_group;
	answers_per_draw *= config->humans.uncertain ? 2 : 1;
	size_t planned = lt_plan_size(
	           config->humans.sample_size, items, error, config->budget, answers_per_draw, varies),
	       affordable = lt_plan_size(items, items, error, config->budget, answers_per_draw, varies);
	g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, config->seed);
	lt_record(study, "start",
	    json_pack("{s:s, s:f, s:o, s:b}", "seed", seed, "dev_fraction", config->humans.dev_fraction,
	        "planned_size", lt_json_count(planned), "sizes_itself",
	        lt_sizes_itself(config->humans.sample_size, items, error, affordable)),
	    "The study begins, with a planned size of %s.", lt_format_count(planned).text);
}

static void check_sources(const LtStudy *study, const struct lt_book *book)
{
	const LtIndex *index = study->predictions->index;
	g_autoptr(GPtrArray)
	    found = lt_sources_of(index, book->name),
	    gained = lt_sources_of(index, lt_side_scheme(study->predictions, book->place, LT_GAINED)->name);
	add_sources(found, gained);
	for (guint i = 0; i < book->sources->len; i++) {
		const struct lt_source *source = lt_config_source(study->config, book->sources->pdata[i]);
		if (g_ptr_array_find_with_equal_func(found, source->id, g_str_equal, NULL))
			continue;
		g_autoptr(GPtrArray) others =
		    found->len ? g_ptr_array_ref(found) : lt_schemas_of(index, NULL);
		lt_die("%s:%zu: no predictions have the source %s and the schema %s%s%s", study->config->path,
		    source->line, lt_q(source->id), lt_q(book->name),
		    found->len        ? "; its sources are "
		        : others->len ? "; their other schemas are "
		                      : "",
		    others->len ? lt_q_list(others) : "");
	}
}

/* Without the index of its corpus, a sample cannot tell new items from changed ones. */
static void explain_fresh_draws(const LtStudy *study, const struct lt_book *book, const struct lt_draws *old)
{
	const char *corpus = lt_get_string(old ? old->entry : NULL, "corpus");
	if (old && old == book->sample->before && !lt_corpus_is_stored(study->config, corpus))
		lt_warn(
		    "%s/state/%s: this index of the corpus that was sampled is missing, and the predictions have changed, so fresh draws begin; to go on with the old ones, put it back and remove state/current.index",
		    study->config->folder, corpus);
}

static void update(LtStudy *study, bool scanned)
{
	g_autofree const struct lt_draws **old = g_new0(const struct lt_draws *, study->books->len);
	for (guint b = 0; b < study->books->len; b++)
		old[b] = ((const struct lt_book *)study->books->pdata[b])->sample;
	lt_settle_samples(study, scanned);
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_book *book = study->books->pdata[b];
		explain_fresh_draws(study, book, old[b]);
		lt_number_draws(study, book);
		lt_check_answers(study, book);
		lt_settle_answers(study, book);
		lt_measure_progress(study, book);
	}
}

void lt_study_update(LtStudy *study)
{
	update(study, false);
}

LtStudy *lt_study_open(struct lt_options *options, const LtConfig *config, enum lt_log_access access)
{
	static LtStudy lasting;
	LtStudy *study = &lasting;
	if (options->label_files->len > 0 || options->files->len > 0)
		lt_die(
		    "a study reads the predictions that %s names, and the answers in labels/ and requests/; give no other files",
		    config->path);
	*study = (LtStudy){ .config = config,
		.options = options,
		.writes = access == LT_LOG_WRITE,
		.books = g_ptr_array_new(),
		.rounds = g_ptr_array_new() };
	for (guint s = 0; s < config->schemas->len; s++)
		add_book(study, s);
	json_auto_t *quoted = options->scanned ? NULL : lt_quoted_hashes(config);
	open_log(study, access);
	study->predictions = lt_predictions_new(config, options);
	json_auto_t *unseen = lt_read_answer_files(study);
	lt_catch_up(study);
	for (guint b = 0; b < study->books->len; b++)
		lt_refuse_renaming(study, study->books->pdata[b]);
	if (study->length_on_disk > 0)
		check_start(study);
	lt_check_traces(study, quoted);
	bool scanned = lt_index_study(study);
	for (guint b = 0; b < study->books->len; b++) {
		check_sources(study, study->books->pdata[b]);
		lt_number_draws(study, study->books->pdata[b]);
		lt_check_answers(study, study->books->pdata[b]);
	}

	/* Every input has now been read. */
	if (study->writes)
		lt_make_folder(config, "state");
	if (study->length_on_disk == 0)
		start(study);
	if (json_array_size(unseen) > 0)
		lt_record(study, "files", json_pack("{s:O}", "files", unseen), "%zu new answer file%s.",
		    json_array_size(unseen), lt_plural(json_array_size(unseen)));
	for (guint b = 0; b < study->books->len; b++)
		lt_receive_answers(study, study->books->pdata[b]);
	update(study, scanned);
	return study;
}
