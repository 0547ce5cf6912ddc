#include "cmd/study/terms.h"

#include "cmd/core/alttest.h"
#include "cmd/core/annotators.h"
#include "cmd/core/permit.h"

static uint64_t groups_digest(const LtCascade *cascade)
{
	const LtIndex *index = cascade->index;
	g_autofree uint64_t *weights = g_new(uint64_t, index->parts->len);
	for (guint i = 0; i < index->parts->len; i++)
		weights[i] =
		    cascade->tier_of[i] == LT_OTHER_SCHEMA ? 0 : lt_order(0, lt_part_at(index, i)->group) | 1;
	uint64_t digest = 0;
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		for (guint b = 0; b < index->partitions[p].blocks->len; b++) {
			const struct lt_entry_block block =
			    g_array_index(index->partitions[p].blocks, struct lt_entry_block, b);
			for (size_t i = 0; i < block.count; i++)
				digest += block.entries[i].hash * weights[lt_entry_part(&block.entries[i])];
		}
	}
	return digest;
}

json_t *lt_subject_marks(
    const struct lt_ground *ground, const struct lt_contract *contract, const LtCascade *cascade)
{
	g_autofree char *digest = lt_cascade_digest(cascade);
	json_t *scheme = lt_scheme_to_json(contract->scheme), *versions = json_object();
	json_object_del(scheme, "tolerance");
	for (size_t tier = 0; ground->config && tier < cascade->tiers; tier++) {
		const struct lt_source *source =
		    lt_config_source(ground->config, cascade->names->pdata[tier]);
		if (*source->version)
			json_object_set_new(versions, source->id, json_string(source->version));
	}
	return json_pack("{s:s, s:o, s:o, s:o, s:o*}", "digest", digest, "items",
	    lt_json_count(cascade->items), "versions", versions, "scheme", scheme, "groups",
	    contract->by ? lt_json_digest(groups_digest(cascade)) : NULL);
}

json_t *lt_terms_of(const struct lt_contract *contract)
{
	/* json_real gives NULL for NaN, and * leaves NULL out. */
	return json_pack(
	    "{s:o*, s:f, s:o*, s:o*, s:o*, s:s*, s:s*, s:s*, s:o*, s:o*, s:s*, s:o*, s:s*, s:o*, s:o*}",
	    "error", json_real(contract->error), "confidence", contract->confidence, "tolerance",
	    json_real(contract->scheme->tolerance), "threshold", json_real(contract->threshold), "per_class",
	    contract->per_class ? json_true() : NULL, "method", lt_method_names[contract->method], "estimand",
	    lt_estimand_names[contract->estimand], "by", contract->by, "max_width",
	    json_real(contract->max_width), "epsilon", json_real(contract->epsilon), "metric",
	    lt_score_names[contract->metric], "max_distance", json_real(contract->max_distance), "groups_by",
	    contract->groups_by, "human_labels", json_real(contract->answers), "reward_usd",
	    json_real(contract->reward_usd));
}

bool lt_uses_dev(const struct lt_docket *docket, const LtPeople *people)
{
	bool uses_dev = docket->kind == LT_SELECTIVE_RISK && people->has_dev;
	for (guint i = 0; i < docket->contracts->len; i++)
		uses_dev = uses_dev && lt_docket_at(docket, i)->method != LT_POOLED;
	return uses_dev;
}

static bool counts_for(const struct lt_docket *docket, const struct lt_item *item, size_t draws)
{
	if (item->standing == LT_TOP_UP)
		return docket->kind == LT_PPI;
	return lt_is_draw(item) && item->draw <= draws &&
	    !(item->left && lt_has_rule(lt_docket_at(docket, 0)));
}

static uint64_t digest_of_answer(const struct lt_response *answer, GHashTable *groups)
{
	const char *group = groups ? lt_group_of_annotator(groups, answer->annotator) : NULL;
	return lt_order(lt_order(group ? lt_order(0, group) : 0, answer->annotator), answer->label);
}

/* The digest of the predictions leaves out their p_ columns. */
static uint64_t digest_of_rows(const LtJoin *join, struct lt_key key)
{
	uint64_t digest = 0;
	for (guint i = 0; i < join->index->streams->len; i++) {
		const struct lt_stream *stream = join->index->streams->pdata[i];
		const struct lt_kept *kept = g_str_equal(stream->schema, join->index_schema)
		    ? lt_index_kept(join->index, key, stream)
		    : NULL;
		digest += kept ? lt_order(0, kept->row) : 0;
	}
	return digest;
}

json_t *lt_label_marks(const LtJoin *join, const struct lt_docket *docket, size_t draws)
{
	const LtPeople *people = join->people;
	GHashTable *groups = lt_groups_for(join->options, lt_docket_at(docket, 0));
	bool uses_dev = lt_uses_dev(docket, people), compares_people = lt_compares_people(docket->kind);
	uint64_t items = people->lost, cert = people->lost, dev = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (!counts_for(docket, item, draws))
			continue;
		struct lt_answers answers = compares_people ? item->blind : item->requested;
		uint64_t said = docket->kind == LT_DISTRIBUTIONAL && answers.count > 0
		    ? digest_of_rows(join, item->key)
		    : 0;
		for (size_t a = 0; a < answers.count; a++)
			said += digest_of_answer(answers.at[a], groups);
		bool is_dev = uses_dev && item->half == LT_DEV_HALF;
		*(is_dev ? &dev : &cert) += lt_rank(item->key, said);
		items += is_dev ? 0 : lt_rank(item->key, compares_people ? answers.count : answers.count > 0);
	}
	return json_pack("{s:o, s:o, s:o}", "items", lt_json_digest(items), "cert", lt_json_digest(cert),
	    "dev", lt_json_digest(dev));
}

json_t *lt_wrong_items(const LtPeople *people, const struct lt_docket *docket, size_t place,
    const LtCascade *cascade, size_t draws)
{
	g_autoptr(LtJudge) judge = lt_judge_new(lt_docket_at(docket, place)->scheme, cascade, people);
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	bool uses_dev = lt_uses_dev(docket, people);
	json_t *wrong = json_object();
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		json_object_set_new(wrong, cascade->names->pdata[tier], json_array());
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (!counts_for(docket, item, draws) || (uses_dev && item->half == LT_DEV_HALF) ||
		    !lt_cascade_find(cascade, item->key, entries))
			continue;
		for (size_t tier = 0; tier < cascade->tiers; tier++)
			if (entries[tier] && entries[tier]->label &&
			    lt_judge_is_wrong(judge, tier, item, entries[tier], LT_REQUESTED_ANSWERS))
				json_array_append_new(json_object_get(wrong, cascade->names->pdata[tier]),
				    lt_json_key(item->key));
	}
	return wrong;
}

static bool is_class(const char *name, const struct lt_class *known)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	lt_label_canonical(lt_text_of(name), false, canonical);
	return g_str_equal(canonical->str, known->text);
}

static bool was_tested(
    const json_t *result, const LtCascade *cascade, size_t tier, const struct lt_entry *entry)
{
	const json_t *curve = json_object_get(json_object_get(result, "metrics"), "curve");
	const struct lt_class *known = lt_cascade_class(cascade, tier, entry->label);
	/* A pooled cascade's curve bears its leading source's thresholds, and no other's is lower. */
	bool is_joint = lt_member_is(result, "method", lt_method_names[LT_POOLED]);
	LT_EACH (set, curve) {
		const char *of_class = json_string_value(json_object_get(set, "class"));
		if (lt_get_number(set, "level") > 0 &&
		    (is_joint || lt_member_is(set, "source", cascade->names->pdata[tier])) &&
		    entry->confidence >= lt_get_number(set, "threshold") &&
		    (!of_class || !known || is_class(of_class, known)))
			return true;
	}
	return false;
}

bool lt_has_more_errors(
    const LtLog *log, const json_t *entry, json_t *test, json_t *wrong, const LtCascade *cascade)
{
	json_auto_t *results = json_pack("[O]", json_object_get(test, "result"));
	const json_t *result = json_array_get(results, 0);
	g_autoptr(GPtrArray) permits = lt_permits_from(results, NULL, lt_log_path(log));
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	g_autofree struct lt_answer *room = g_new(struct lt_answer, cascade->tiers);
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
		const json_t *before =
		                 json_object_get(json_object_get(test, "wrong"), cascade->names->pdata[tier]),
		             *now = json_object_get(wrong, cascade->names->pdata[tier]);
		LT_EACH (key, before)
			g_hash_table_add(known, (char *)(json_is_string(key) ? json_string_value(key) : ""));
		LT_EACH (key, now) {
			bool accepted;
			if (!g_hash_table_contains(known, json_string_value(key)) &&
			    lt_cascade_find(cascade, lt_key_in(log, entry, key), entries) &&
			    lt_route_item(permits->pdata[0], cascade, entries, room, &accepted) >= tier &&
			    was_tested(result, cascade, tier, entries[tier]))
				return true;
		}
	}
	return false;
}
