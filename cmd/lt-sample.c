#include "cmd/core/shortlist.h"

enum { MAX_SIZE = 100000000 };

int main(int argc, char **argv)
{
	g_autofree char *size = NULL, *seed = NULL, *show = NULL, *by = NULL, *minimum = NULL;
	g_autofree char *assign = NULL, *overlap = NULL, *overlap_k = NULL;
	g_auto(GStrv) answers = NULL;
	gboolean uncertain = FALSE, sheet = FALSE, shortlist = FALSE, merge = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("sample-size", 'n', &size, "Draw this many items", "N"),
		LT_OPTION("seed", 0, &seed, "Fixes the random order (default 0)", "S"),
		LT_FLAG("sheet", &sheet, "Write for a spreadsheet"),
		LT_OPTION("show", 0, &show, "The fields that people see", "A,B"),
		LT_OPTION("by", 0, &by, "Top up small groups of this column", "FIELD"),
		LT_OPTION("min-per-group", 0, &minimum, "To this many items (default 10)", "K"),
		LT_FLAG("uncertain", &uncertain, "Spend half of the sample on low confidence"),
		LT_OPTION("assign", 0, &assign, "Deal the rows out to these people", "A,B"),
		LT_OPTION("overlap", 0, &overlap, "The share of items that go to several (default 0)", "F"),
		LT_OPTION("overlap-k", 0, &overlap_k, "To how many (default 3)", "K"),
		LT_OPTIONS("answers", &answers, "Fill in labels that exist already; may be repeated", "FILE"),
		LT_FLAG(
		    "shortlist", &shortlist, "Write a shard's rows that the sample of all shards may need"),
		LT_FLAG("merge", &merge, "Draw from the shards' indexes and shortlists"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Draw a blind random sample for people to label.",
		.example = "lt-sample -n 600 --seed 7 --sheet predictions.csv.gz -o sample.csv",
		.shared = LT_TABLE_OPTIONS | LT_SELECTION_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (!size)
		lt_die("give -n, the number of items to draw, such as -n 600");
	if (minimum && !by)
		lt_die("--min-per-group needs --by, the column that names the groups");
	if (shortlist && (merge || sheet || show || assign || overlap || overlap_k || answers))
		lt_die(
		    "a --shortlist is not for people; give the options of their sheet to lt-sample --merge");
	g_autoptr(GPtrArray) shown = lt_list_option("show", show),
	                     annotators = lt_list_option("assign", assign);
	g_autoptr(GPtrArray) answer_files = lt_input_files(options, answers);
	size_t people = annotators->len ? annotators->len : 1000;
	const struct lt_sample_request request = {
		.design = { .size = lt_count_option("n", size, 1, MAX_SIZE, 0),
		    .seed = lt_count_option("seed", seed, 0, UINT64_MAX, 0),
		    .min_per_group = lt_count_option("min-per-group", minimum, 1, MAX_SIZE, by ? 10 : 0),
		    .uncertain = uncertain },
		.by = lt_text_option("by", by),
		.show = show ? shown : NULL,
		.annotators = annotators,
		.overlap = lt_number_option("overlap", overlap, LT_SHARE, 0),
		.overlap_k = lt_count_option("overlap-k", overlap_k, 1, 1000, MIN(3, people)),
		.sheet = sheet,
		.merge = merge,
		.answer_files = answer_files,
	};
	if (request.overlap_k > people || (request.overlap > 0 && people < 2))
		lt_die("the overlap needs %zu people, and --assign names %zu", MAX(request.overlap_k, 2),
		    people);
	(shortlist ? lt_write_shortlist : lt_write_sample)(options, &request);
	return 0;
}
