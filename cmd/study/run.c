#include "cmd/study/run.h"

#include "cmd/core/results.h"
#include "cmd/study/review.h"
#include "cmd/study/vouched.h"

struct lt_contract lt_contract_from(const struct lt_options *options, enum lt_kind kind)
{
	struct lt_contract contract = lt_contract_of(kind, options->scheme, options->cascade);
	contract.id = options->contract ? options->contract : contract.id;
	contract.confidence = options->confidence;
	return contract;
}

/* Labels that the user vouches for. Without a log, each test takes the whole of its level. */
static void hear_vouched(const struct lt_ground *shared, const struct lt_docket *docket,
    struct lt_given_rule rule, json_t *results)
{
	struct lt_ground copy = *shared, *ground = &copy;
	/* The log changes the people, in a way that depends on the docket. */
	g_autoptr(LtPeople) people = ground->log || !ground->join.people
	    ? lt_people_new(ground->join.responses, ground->join.schema, false)
	    : NULL;
	ground->join.people = people ? people : ground->join.people;
	g_autoptr(GPtrArray) logged_answers = ground->log ? lt_vouch(ground, docket) : NULL;
	json_auto_t *own = ground->log
	    ? lt_examine(ground, docket, lt_ruling_for(rule.results, ground->join.schema).rule).results
	    : lt_hear(docket, &ground->join, &(struct lt_hearing){ .rule = rule });
	json_array_extend(results, own);
}

static void free_contract(void *contract)
{
	g_ptr_array_unref(((struct lt_contract *)contract)->cascade);
	g_free(contract);
}

static void add_contract(
    GPtrArray *contracts, const struct lt_contract *contract, const char *id, GPtrArray *cascade)
{
	struct lt_contract *copy = g_memdup2(contract, sizeof *contract);
	copy->id = g_intern_string(id);
	copy->cascade = g_ptr_array_ref(cascade);
	g_ptr_array_add(contracts, copy);
}

/* Where the options name no source, the rule or the predictions do. no_worse_than_human tries each. */
static void add_with_sources(
    GPtrArray *contracts, const LtJoin *join, const struct lt_contract *contract, struct lt_given_rule rule)
{
	if (rule.results && contract->cascade->len == 0) {
		g_autoptr(GPtrArray) permits = lt_permits_from(rule.results, join->schema, rule.file);
		add_contract(contracts, contract, contract->id, ((LtPermit *)permits->pdata[0])->sources);
		return;
	}
	bool tries_each = contract->kind == LT_NO_WORSE_THAN_HUMAN;
	g_autoptr(LtCascade) cascade = (tries_each ? lt_cascade_or_all : lt_cascade_chosen)(
	    join->options, join->index, join->index_schema);
	if (!tries_each || cascade->tiers == 1) {
		add_contract(contracts, contract, contract->id, cascade->names);
		return;
	}
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		g_autoptr(GPtrArray) one = g_ptr_array_new();
		g_autofree char *id = g_strconcat(contract->id, ":", cascade->names->pdata[tier], NULL);
		g_ptr_array_add(one, cascade->names->pdata[tier]);
		add_contract(contracts, contract, id, one);
	}
}

int lt_run_contracts(
    struct lt_options *options, struct lt_contract *given, size_t count, char *const *rule_paths)
{
	g_autoptr(GPtrArray) rule_files = lt_input_files(options, rule_paths),
	                     contracts = g_ptr_array_new_with_free_func(free_contract);
	json_auto_t *rules = rule_paths ? lt_load_results(rule_files) : NULL, *results = json_array();
	const struct lt_given_rule rule = { rules, rules ? lt_first_name(rule_files) : NULL };
	g_autoptr(LtLog) log = options->looks ? lt_open_vouched_log(options->looks) : NULL;
	g_autoptr(LtJoin) join = lt_join_new(options, given->by);
	for (size_t i = 0; i < count; i++)
		add_with_sources(contracts, join, &given[i], rule);
	g_autoptr(GArray) dockets = lt_dockets_of(contracts);
	struct lt_ground ground = { .join = *join, .log = log, .contracts = contracts };
	for (guint d = 0; d < dockets->len; d++)
		hear_vouched(&ground, &g_array_index(dockets, struct lt_docket, d), rule, results);
	return lt_deliver_results(options, results);
}

static bool has_work(const GPtrArray *contracts, const struct lt_agenda *agenda)
{
	for (guint i = 0; i < contracts->len; i++)
		if (lt_is_on(agenda, contracts->pdata[i]))
			return true;
	return false;
}

static void run_study(
    struct lt_options *options, const LtConfig *config, const struct lt_agenda *agenda, json_t *results)
{
	LtStudy *study = lt_study_open(options, config, LT_LOG_WRITE);
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_book *book = study->books->pdata[b];
		g_autoptr(LtReview) review =
		    has_work(book->contracts, agenda) ? lt_review_new(study, book, agenda) : NULL;
		if (review)
			lt_review_results(review, agenda, results);
	}
}

static void run_vouched(
    struct lt_options *options, const LtConfig *config, const struct lt_agenda *agenda, json_t *results)
{
	g_autoptr(LtLog) log = options->looks ? lt_open_vouched_log(options->looks) : NULL;
	LtPredictions *predictions = lt_vouched_predictions(options, config);
	g_autoptr(LtResponses) responses = lt_load_responses(options, options->label_files);
	g_autoptr(LtKeymap) labelled = lt_responses_keys(responses);
	lt_predictions_scan(predictions, NULL, labelled);
	for (guint s = 0; s < config->schemas->len; s++) {
		const char *schema = lt_side_scheme(predictions, s, LT_SAMPLED)->name;
		g_autoptr(GPtrArray) contracts = lt_contracts_on(config, schema);
		g_autoptr(GArray) dockets = lt_dockets_of(contracts);
		struct lt_ground ground = { .join = { options, responses, predictions->index, schema, schema,
			                        NULL, 0 },
			.log = log,
			.config = config,
			.contracts = contracts };
		for (guint d = 0; d < dockets->len; d++) {
			const struct lt_docket *docket = &g_array_index(dockets, struct lt_docket, d);
			json_auto_t *own = json_array();
			lt_group_by(predictions, lt_docket_at(docket, 0)->by);
			if (has_work(docket->contracts, agenda))
				hear_vouched(&ground, docket, (struct lt_given_rule){ 0 }, own);
			for (guint i = 0; i < json_array_size(own); i++)
				if (lt_is_on(agenda, lt_docket_at(docket, i)))
					json_array_append(results, json_array_get(own, i));
		}
	}
}

int lt_run_config(struct lt_options *options, unsigned kinds)
{
	const LtConfig *config = lt_config_read(options->config);
	const struct lt_agenda agenda = { kinds, options->contract, true,
		options->when_due     ? LT_WHEN_DUE
		    : options->retest ? LT_RETEST
		                      : LT_NOW };
	g_autoptr(GPtrArray) contracts = g_ptr_array_new(), ids = g_ptr_array_new();
	for (guint i = 0; i < config->contracts->len; i++) {
		g_ptr_array_add(contracts, &g_array_index(config->contracts, struct lt_contract, i));
		g_ptr_array_add(ids, (char *)g_array_index(config->contracts, struct lt_contract, i).id);
	}
	if (!has_work(contracts, &(struct lt_agenda){ .kinds = LT_ALL_KINDS, .contract = options->contract }))
		lt_die("%s: there is no contract %s; the ids are %s", config->path, lt_q(options->contract),
		    lt_q_list(ids));
	json_auto_t *results = json_array();
	if (has_work(contracts, &agenda))
		(lt_is_study(options, config) ? run_study : run_vouched)(options, config, &agenda, results);
	return lt_deliver_results(options, results);
}
