#include "cmd/study/summary.h"

#include "cmd/study/advice.h"
#include "libio/number.h"

static uint64_t answers_digest(const struct lt_book *book)
{
	uint64_t digest = 0;
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		for (guint a = 0; a < lt_count_of(item->final); a++) {
			const struct lt_response *answer = item->final->pdata[a];
			digest += lt_rank(item->key,
			    lt_order(lt_order(answer->saw_machine, answer->annotator), answer->label));
		}
	}
	return digest;
}

static json_t *describe_book(const LtStudy *study, const struct lt_prospect *prospect, json_t *steps)
{
	const struct lt_book *book = prospect->review->book;
	const LtInventory *inventory = prospect->inventory;
	json_t *items = json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "accepted",
	    lt_json_count(inventory->items[LT_SAMPLED][LT_ACCEPTED]), "monitored",
	    lt_json_count(inventory->items[LT_GAINED][LT_ACCEPTED]), "accepted_uncertified",
	    lt_json_count(lt_items_with(inventory, LT_ACCEPTED_UNCERTIFIED)), "human",
	    lt_json_count(lt_items_with(inventory, LT_HUMAN_LABEL)), "pending",
	    lt_json_count(lt_items_with(inventory, LT_PENDING)), "pending_recert",
	    lt_json_count(lt_items_with(inventory, LT_PENDING_RECERT)));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:O}", "planned_size",
	    lt_json_count(book->sizes.planned), "sample", lt_json_count(book->sample->number), "draws",
	    lt_json_count(book->sizes.requested), "answers_requested", lt_json_count(study->requested),
	    "budget", study->config->budget == SIZE_MAX ? json_null() : lt_json_count(study->config->budget),
	    "items", items, "answers_digest", lt_json_digest(answers_digest(book)), "unsupported",
	    lt_json_strings(study->config->unsupported), "next", steps);
}

json_t *lt_study_results(const LtStudy *study, const struct lt_prospect *prospects)
{
	json_auto_t *steps = lt_stored_steps(study, prospects);
	json_t *results = json_array();
	size_t chosen = study->config->humans.sample_size;
	for (guint b = 0; b < study->books->len; b++) {
		json_auto_t *own = json_array(), *description = describe_book(study, &prospects[b], steps);
		lt_review_results(prospects[b].review, &(struct lt_agenda){ .kinds = LT_ALL_KINDS }, own);
		LT_EACH (result, own) {
			json_object_set(result, "study", description);
			json_object_set_new(json_object_get(result, "log"), "last_hash",
			    json_string(lt_log_last_hash(study->log)));
			if (chosen && chosen != study->planned)
				lt_result_note(result,
				    "The planned size was fixed at %s when the study began, so a sample_size of %s does not apply.",
				    lt_format_count(study->planned).text, lt_format_count(chosen).text);
		}
		json_array_extend(results, own);
	}
	return results;
}
