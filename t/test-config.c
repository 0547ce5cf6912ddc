#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "cmd/config/config.h"
#include "cmd/config/init.h"

#define SCHEMES(keys) "annotation_schemes: [{name: s, " keys "}]\n"
#define RADIO SCHEMES("annotation_type: radio")
#define SLIDER SCHEMES("annotation_type: slider")
#define ONE "sources: [{id: a, predictions_file: p.csv}]\n"
#define TWO "sources: [{id: a, predictions_file: p.csv}, {id: b, predictions_file: p.csv}]\n"
#define CONTRACT(keys) "contracts: [{" keys "}]\n"
#define RISK_WITH(keys) CONTRACT("kind: selective_risk, error: 0.05, " keys)
#define RISK RISK_WITH("")
#define VALID RADIO ONE RISK

static void put_file(const char *path, const char *text)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
	(void)unlink(path);
	g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static const LtConfig *config_of(const char *text)
{
	put_file("study.yaml", text);
	return lt_config_read("study.yaml");
}

static const struct lt_contract *contract_at(const LtConfig *config, guint i)
{
	g_assert_cmpuint(i, <, config->contracts->len);
	return &g_array_index(config->contracts, struct lt_contract, i);
}

static const struct lt_schema *schema_at(const LtConfig *config, guint i)
{
	g_assert_cmpuint(i, <, config->schemas->len);
	return &g_array_index(config->schemas, struct lt_schema, i);
}

static void assert_strings(const GPtrArray *strings, const char *want)
{
	g_autoptr(GString) joined = g_string_new(NULL);
	for (guint i = 0; i < strings->len; i++)
		g_string_append_printf(joined, "%s%s", i ? "|" : "", (const char *)strings->pdata[i]);
	g_assert_cmpstr(joined->str, ==, want);
}

static void assert_paths(const LtConfig *config, const char *id, const char *want)
{
	g_autoptr(GPtrArray) paths = lt_source_paths(config, lt_config_source(config, id));
	assert_strings(paths, want);
}

static void test_defaults(void)
{
	const LtConfig *config = config_of(VALID "humans:\n");
	const struct lt_humans *humans = &config->humans;
	g_assert_true(
	    config->seed == 0 && config->budget == SIZE_MAX && !config->items_file && !config->encoding);
	g_assert_true(humans->dev_fraction == 0.5 && humans->audit_rate == 0.02 && humans->overlap == 0);
	g_assert_true(humans->sample_size == 0 && humans->round_size == 1000 && isnan(humans->reward_usd));
	g_assert_true(humans->overlap_k == 3 && humans->distribution_k == 5 && humans->min_per_group == 0);
	g_assert_true(!humans->show && humans->annotators->len == 0 && !humans->uncertain);
	const struct lt_contract *contract = contract_at(config, 0);
	g_assert_cmpstr(contract->id, ==, "selective_risk");
	g_assert_true(contract->confidence == 0.9 && contract->method == LT_METHOD_BY_LABELS);
	assert_strings(contract->cascade, "a");
	g_assert_cmpstr(lt_config_source(config, "a")->version, ==, "");
	g_assert_null(lt_config_source(config, "b"));
}

static void test_schemes(void)
{
	const LtConfig *config = config_of(
	    "seed: 010\n" ONE "annotation_schemes:\n"
	    "  - {name: a, annotation_type: select, labels: [no, {name: yes, tooltip: t}, null], description: d}\n"
	    "  - {name: b, annotation_type: likert, size: 3, min_label: low, max_label: high}\n"
	    "  - {name: c, annotation_type: text}\n"
	    "  - {name: d, annotation_type: slider, family: ordinal, min_value: -2, max_value: 2}\n"
	    "humans: {truth: dawid_skene}\n"
	    "contracts: [{kind: ppi, schema: b, tolerance: 0.5}, {id: other, kind: ppi, schema: b}]\n");
	assert_strings(schema_at(config, 0)->scheme->spelled, "no|yes|null");
	assert_strings(config->unsupported, "c");
	const LtScheme *slider = schema_at(config, 2)->scheme, *own = contract_at(config, 0)->scheme;
	g_assert_true(slider->family == LT_ORDINAL && slider->min == -2 && slider->max == 2);
	assert_strings(own->spelled, "1|2|3");
	g_assert_true(own->family == LT_ORDINAL && own->seed == 10 && own->truth == LT_DAWID_SKENE);
	g_assert_cmpfloat(own->tolerance, ==, 0.5);
	g_assert_true(isnan(contract_at(config, 1)->scheme->tolerance) &&
	    isnan(schema_at(config, 1)->scheme->tolerance));
}

static void test_kinds(void)
{
	const LtConfig *config = config_of(RADIO TWO
	    "cascade: {s: [b, a]}\nannotators_file: people.csv\n"
	    "humans: {reward_usd: 0.1}\nbudgets: {human_usd: 0.3}\n"
	    "contracts:\n"
	    "  - &risk {kind: selective_risk, error: 0.1, per_class: yes, method: split, confidence: 0.95}\n"
	    "  - {<<: *risk, id: strict, error: 0.01}\n"
	    "  - {kind: threshold_legacy, threshold: 0.7}\n"
	    "  - {kind: ppi, estimand: accuracy, by: topic, max_width: 0.2}\n"
	    "  - {kind: no_worse_than_human, epsilon: 0.2, metric: accuracy, source: a}\n"
	    "  - {kind: distributional, max_distance: 0.3, groups_by: age}\n"
	    "  - {kind: budget_first}\n"
	    "  - {id: more, kind: budget_first, human_labels: 50}\n");
	const struct lt_contract *all = contract_at(config, 0);
	g_assert_cmpuint(config->contracts->len, ==, 8);
	assert_strings(all[0].cascade, "b|a");
	g_assert_true(
	    all[1].error == 0.01 && all[1].per_class && all[1].method == 1 && all[1].confidence == 0.95);
	g_assert_cmpfloat(all[2].threshold, ==, 0.7);
	g_assert_true(all[3].estimand == LT_MACHINE_ACCURACY && g_str_equal(all[3].by, "topic") &&
	    all[3].max_width == 0.2);
	g_assert_true(all[4].epsilon == 0.2 && all[4].metric == LT_ACCURACY);
	assert_strings(all[4].cascade, "a");
	g_assert_true(all[5].max_distance == 0.3 && g_str_equal(all[5].groups_by, "age"));
	g_assert_true(
	    config->budget == 3 && all[6].answers == 3 && all[6].reward_usd == 0.1 && all[7].answers == 50);
}

static void test_contract_for_each_source(void)
{
	const LtConfig *config = config_of(RADIO TWO CONTRACT("id: alt, kind: no_worse_than_human"));
	assert_strings(schema_at(config, 0)->cascade, "a|b");
	g_assert_cmpstr(contract_at(config, 0)->id, ==, "alt:a");
	g_assert_cmpstr(contract_at(config, 1)->id, ==, "alt:b");
	assert_strings(contract_at(config, 1)->cascade, "b");
}

static void test_humans_and_tables(void)
{
	const LtConfig *config = config_of(VALID
	    "humans: {annotators: [x, y], overlap: 0.5, by: topic, show: [], sample_size: 600, uncertain: true}\n"
	    "column: {id: uid, confidence: ''}\nlabels_encoding: latin1\n");
	const struct lt_humans *humans = &config->humans;
	g_assert_true(humans->overlap_k == 2 && humans->distribution_k == 2 && humans->min_per_group == 10);
	g_assert_true(humans->show->len == 0 && humans->sample_size == 600 && humans->uncertain);
	g_assert_cmpstr(config->naming.name[LT_ID], ==, "uid");
	g_assert_cmpstr(config->naming.name[LT_CONFIDENCE], ==, "");
	g_assert_cmpstr(config->labels_encoding, ==, "latin1");
}

static void test_paths(void)
{
	static const char *const files[] = { "my [1]*\\/p2.csv", "my [1]*\\/p1.csv", "my [1]*\\/p[1].csv",
		"my [1]*\\/p3.csv/in-a-folder" };
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		put_file(files[i], "");
	put_file("my [1]*\\/study.yaml",
	    RADIO RISK "cascade: [a]\nitems_file: items.csv\nannotators_file: /people.csv\nsources:\n"
	               "  - {id: a, predictions_file: [p2.csv, 'p?.csv']}\n"
	               "  - {id: b, predictions_file: 'p[1].csv'}\n");
	const LtConfig *config = lt_config_read("my [1]*\\/study.yaml");
	assert_paths(config, "a", "my [1]*\\/p1.csv|my [1]*\\/p2.csv");
	assert_paths(config, "b", "my [1]*\\/p[1].csv");
	g_assert_cmpstr(config->items_file, ==, "my [1]*\\/items.csv");
	g_assert_cmpstr(config->annotators_file, ==, "/people.csv");
	g_assert_cmpstr(config_of(VALID "items_file: items.csv\n")->items_file, ==, "items.csv");
	g_assert_cmpstr(config_of(VALID "items_file: '-'\n")->items_file, ==, "./-");
}

static const struct fault {
	const char *input, *message;
} faults[] = {
	{ "", "1: expected a config" },
	{ RADIO ONE, "1: 'contracts' is missing" },
	{ VALID, "2: no file matches p.csv" },
	{ RADIO ONE CONTRACT("kind: selective_risk, eror: 0.05"),
	    "3: unknown key 'eror'; the nearest is 'error'" },
	{ RADIO ONE CONTRACT("knd: ppi"), "3: unknown key 'knd'; the nearest is 'kind'" },
	{ RADIO ONE CONTRACT("id: x"), "3: 'kind' is missing" },
	{ RADIO ONE RISK_WITH("max_width: 1"),
	    "3: the key 'max_width' belongs in a ppi contract, not in a selective_risk" },
	{ VALID "overlap: 1\n", "4: the key 'overlap' belongs under 'humans', not at the top level" },
	{ VALID "seed: -1\n", "4: 'seed' must be a whole number" },
	{ VALID "seed: [1]\n", "4: 'seed' must be a single value, not a list" },
	{ VALID "encoding: klingon\n", "4: 'encoding' cannot be 'klingon'" },
	{ VALID "column: {idd: x}\n", "4: a role in 'column' cannot be 'idd'" },
	{ RADIO ONE "contracts: [ppi]\n", "3: each entry of 'contracts' must be a mapping" },
	{ RADIO ONE CONTRACT("kind: selective_risk"), "3: 'error' is missing" },
	{ RADIO ONE CONTRACT("kind: selective_risk, error: 5"), "3: 'error' must be *; write 5% as 0.05" },
	{ RADIO ONE RISK_WITH("confidence: 0.05"), "3: 'confidence' must be at least 0.5" },
	{ RADIO ONE RISK_WITH("tolerance: 0.1"), "3: 'tolerance' needs labels with a distance" },
	{ SLIDER ONE RISK_WITH("tolerance: 1"), "3: 'tolerance: 1' would count every label" },
	{ SLIDER ONE RISK_WITH("per_class: true"), "3: 'per_class' needs nominal or ordinal" },
	{ RADIO ONE RISK_WITH("schema: t"), "3: the schema 't' is not in *; the nearest is 's'" },
	{ RADIO ONE "contracts: [{kind: ppi}, {kind: ppi}]\n", "3: another contract has the id 'ppi'" },
	{ SCHEMES("annotation_type: radio}, {name: t, annotation_type: radio") ONE RISK,
	    "3: 'schema' is missing" },
	{ SCHEMES("annotation_type: radio}, {name: s") ONE RISK, "1: another scheme has the name 's'" },
	{ SCHEMES("annotation_type: pairwise") ONE RISK, "3: the schema 's' can have no contract" },
	{ SCHEMES("annotation_type: radio, labels: [1, 1.0]") ONE RISK, "1: 'labels' has '1.0' twice" },
	{ SCHEMES("annotation_type: slider, labels: [a]") ONE RISK, "1: 'labels' lists classes" },
	{ SCHEMES("annotation_type: slider, min_value: 1") ONE RISK,
	    "1: give both 'min_value' and 'max_value'" },
	{ SCHEMES("annotation_type: likert, size: 3, labels: [a, b]") ONE RISK,
	    "1: 'size' is 3, and 'labels' lists 2" },
	{ SLIDER ONE RISK "humans: {truth: dawid_skene}\n",
	    "4: 'truth: dawid_skene' needs nominal or ordinal" },
	{ RADIO TWO RISK, "3: there are 2 sources, 'a' and 'b'; *'cascade'" },
	{ RADIO TWO RISK "cascade: [a, bb]\n", "4: the source 'bb' is not in 'sources'; the nearest is 'b'" },
	{ RADIO TWO RISK "cascade: [a, a]\n", "4: 'cascade' names 'a' twice" },
	{ RADIO TWO RISK_WITH("per_class: true") "cascade: [a, b]\nhumans: {dev_fraction: 0}\n",
	    "3: a cascade with a rule per class needs dev" },
	{ RADIO TWO "contracts: [{id: b, kind: budget_first, human_labels: 9, per_class: true}]\n"
	            "cascade: [a, b]\nhumans: {dev_fraction: 0}\n",
	    "3: a cascade with a rule per class needs dev" },
	{ RADIO TWO "contracts: [{id: p, kind: selective_risk, error: 0.1, method: pooled}, "
	            "{id: c, kind: selective_risk, error: 0.2, per_class: true}]\ncascade: [a, b]\n",
	    "3: 'method: pooled' has no rule per class" },
	{ RADIO TWO RISK_WITH("method: pooled, per_class: true") "cascade: [a, b]\n",
	    "3: 'method: pooled' has no rule per class" },
	{ RADIO ONE RISK_WITH("method: split") "humans: {dev_fraction: 0}\n",
	    "3: 'method: split' needs dev" },
	{ VALID "humans: {dev_fraction: 1}\n", "3: 'dev_fraction: 1' leaves no labels" },
	{ RADIO ONE RISK_WITH("method: split}, {id: x, kind: selective_risk, error: 0.1, method: pooled"),
	    "3: *share one rule" },
	{ SLIDER ONE CONTRACT("kind: ppi, estimand: prevalence"), "3: 'estimand: prevalence' needs classes" },
	{ SCHEMES("annotation_type: radio, labels: [a, b]") ONE CONTRACT("kind: ppi, estimand: mean"),
	    "3: 'estimand: mean' needs numbers" },
	{ RADIO ONE CONTRACT("kind: no_worse_than_human, metric: neg_rmse"),
	    "3: 'metric: neg_rmse' needs labels on a scale" },
	{ RADIO ONE CONTRACT("kind: distributional, groups_by: age"),
	    "3: 'groups_by' needs 'annotators_file'" },
	{ RADIO ONE CONTRACT("kind: distributional") "humans: {annotators: [x, y]}\n",
	    "4: a distributional contract needs 3 people" },
	{ RADIO ONE CONTRACT("kind: budget_first"), "3: budget_first needs 'human_labels' or 'human_usd'" },
	{ VALID "humans: {annotators: [x, y], overlap: 1, overlap_k: 3}\n", "4: the overlap needs 3 people" },
	{ VALID "humans: {annotators: 'x, y'}\n", "4: 'annotators' must be a list" },
	{ VALID "humans: {min_per_group: 5}\n", "4: 'min_per_group' needs 'by'" },
	{ VALID "humans: {sample_size: some}\n",
	    "4: 'sample_size', unless it is auto, must be a whole number" },
	{ VALID "budgets: {human_usd: 5}\n", "4: 'human_usd' needs 'reward_usd'" },
	{ VALID "budgets: {human_usd: 5, human_labels: 5}\n",
	    "4: give 'human_labels' or 'human_usd', not both" },
	{ VALID "budgets:\n  human_usd: 1,000\n", "5: 'human_usd' must be a number with no comma" },
};

static void assert_subprocess_dies(const char *lead, const char *message)
{
	g_autofree char *pattern = g_strconcat("*: ", lead, message, "*", NULL);
	g_test_trap_subprocess(NULL, 0, 0);
	g_test_trap_assert_failed();
	g_test_trap_assert_stderr(pattern);
}

static void test_fault(const void *data)
{
	const struct fault *fault = data;
	if (g_test_subprocess())
		assert_paths(config_of(fault->input), "a", "");
	else
		assert_subprocess_dies("study.yaml:", fault->message);
}

static const LtConfig *init(const char *predictions, const char *path, struct lt_naming naming)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)lt_file_free),
	                     schemes = g_ptr_array_new(), cascade = g_ptr_array_new();
	g_autoptr(LtScheme) scheme = lt_scheme_new(NULL);
	g_ptr_array_add(files, lt_file_new(predictions));
	g_ptr_array_add(schemes, scheme);
	struct lt_options options = { .files = files,
		.output = (char *)path,
		.naming = naming,
		.threads = 1,
		.cascade = cascade,
		.scheme = scheme,
		.schemes = schemes };
	lt_write_first_config(&options, 0.05, &(uint64_t){ UINT64_MAX });
	return lt_config_read(path);
}

static const struct lt_naming usual_names;

static void test_init_one_source(void)
{
	put_file("one/p.csv", "uid,label\n1,yes\n2,no\n3,\n");
	const LtConfig *config = init("one/p.csv", "one/study.yaml",
	    (struct lt_naming){ .name = { [LT_ID] = "uid", [LT_SOURCE] = "", [LT_ANNOTATOR] = "who: #1" } });
	const struct lt_contract *contract = contract_at(config, 0);
	g_assert_true(
	    config->seed == UINT64_MAX && config->humans.dev_fraction == 0 && contract->error == 0.05);
	g_assert_cmpstr(contract->id, ==, "accuracy");
	g_assert_cmpstr(contract->scheme->name, ==, LT_DEFAULT_SCHEMA);
	g_assert_null(contract->scheme->labels);
	g_assert_cmpstr(config->naming.name[LT_ANNOTATOR], ==, "who: #1");
	g_assert_cmpstr(config->naming.name[LT_SOURCE], ==, "");
	assert_paths(config, LT_DEFAULT_SOURCE, "one/p.csv");
	g_autofree char *text = NULL;
	g_assert_true(g_file_get_contents("one/study.yaml", &text, NULL, NULL));
	g_assert_nonnull(strstr(text, "# labels: [\"no\", \"yes\"]\n"));
}

static void test_init_awkward_names(void)
{
	put_file("odd [dir]/*p: #1\".csv",
	    "id,schema,source,label\n1,a: #b,null,\"x\nseed: 1\"\n1,a: #b,*c,y\n1,<<,null,z\n");
	put_file("odd [dir]/another p: #1\".csv", "");
	g_assert_no_errno(mkdir("odd [dir]/s t", 0700));
	const LtConfig *config = init("odd [dir]/*p: #1\".csv", "odd [dir]/s t/study.yaml", usual_names);
	g_assert_cmpstr(schema_at(config, 0)->scheme->name, ==, "<<");
	assert_strings(schema_at(config, 0)->cascade, "null");
	g_assert_cmpstr(contract_at(config, 1)->id, ==, "accuracy-a: #b");
	assert_strings(contract_at(config, 1)->cascade, "*c|null");
	g_assert_cmpfloat(config->humans.dev_fraction, ==, 0);
	assert_paths(config, "*c", "odd [dir]/s t/../*p: #1\".csv");
}

static void test_init_types(void)
{
	put_file("types/p.csv",
	    "id,schema,label\n1,a,1\n2,a,900\n1,b,0.5\n2,b,2\n3,b,sorry\n1,c,[1]\n2,c,[]\n3,c,sorry\n1,d,\"{\"\"x\"\":1}\"\n");
	const LtConfig *config = init("types/p.csv", "types/study.yaml", usual_names);
	g_assert_cmpint(schema_at(config, 0)->scheme->family, ==, LT_NOMINAL);
	g_assert_cmpint(schema_at(config, 1)->scheme->family, ==, LT_CONTINUOUS);
	g_assert_cmpint(schema_at(config, 2)->scheme->family, ==, LT_MULTILABEL);
	assert_strings(config->unsupported, "d");
	g_assert_cmpuint(config->contracts->len, ==, 3);
}

static void test_init_through_links(void)
{
	put_file("far/away/p.csv", "id,label\n1,x\n");
	put_file("near/p.csv", "id,label\n1,x\n");
	g_assert_no_errno(symlink("far/away", "link"));
	assert_paths(
	    init("near/p.csv", "link/a.yaml", usual_names), LT_DEFAULT_SOURCE, "link/../../near/p.csv");
	assert_paths(init("link/p.csv", "near/a.yaml", usual_names), LT_DEFAULT_SOURCE, "near/../link/p.csv");
	g_autofree char *absolute = g_canonicalize_filename("near/p.csv", NULL);
	assert_paths(init(absolute, "link/b.yaml", usual_names), LT_DEFAULT_SOURCE, absolute);
}

static void test_init_refuses_standard_input(void)
{
	if (g_test_subprocess())
		init("-", "piped.yaml", usual_names);
	else
		assert_subprocess_dies("standard input: ", "*must be in a file");
	g_assert_false(g_file_test("piped.yaml", G_FILE_TEST_EXISTS));
}

static void test_init_replaces_nothing(void)
{
	put_file("kept/p.csv", "id,label\n1,x\n");
	put_file("kept/study.yaml", VALID);
	if (g_test_subprocess())
		init("kept/p.csv", "kept/study.yaml", usual_names);
	else
		assert_subprocess_dies("kept/study.yaml: ", "the file exists");
	g_assert_nonnull(lt_config_source(lt_config_read("kept/study.yaml"), "a"));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

int main(int argc, char **argv)
{
	/* GLib starts a subprocess by this name, from the new folder. */
	g_autofree char *program = g_canonicalize_filename(argv[0], NULL);
	argv[0] = program;
	/* Paths here are relative. A subprocess starts in the folder that g_test_init was called in. */
	bool is_parent = !g_strv_contains((const char *const *)argv, "--GTestSubprocess");
	g_autofree char *folder = is_parent ? g_dir_make_tmp("labeltest-XXXXXX", NULL) : NULL;
	g_assert_true(!is_parent || (folder && chdir(folder) == 0));
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/config/defaults", test_defaults);
	g_test_add_func("/config/schemes", test_schemes);
	g_test_add_func("/config/kinds", test_kinds);
	g_test_add_func("/config/contract-for-each-source", test_contract_for_each_source);
	g_test_add_func("/config/humans-and-tables", test_humans_and_tables);
	g_test_add_func("/config/paths", test_paths);
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		g_autofree char *name = g_strdup_printf("/config/fault/%02zu", i);
		g_test_add_data_func(name, &faults[i], test_fault);
	}
	g_test_add_func("/init/one-source", test_init_one_source);
	g_test_add_func("/init/awkward-names", test_init_awkward_names);
	g_test_add_func("/init/types", test_init_types);
	g_test_add_func("/init/through-links", test_init_through_links);
	g_test_add_func("/init/refuses-standard-input", test_init_refuses_standard_input);
	g_test_add_func("/init/replaces-nothing", test_init_replaces_nothing);
	int status = g_test_run();
	if (folder)
		g_assert_no_errno(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
	return status;
}
