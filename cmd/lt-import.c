#include "cmd/core/import.h"

int main(int argc, char **argv)
{
	g_autofree char *from = NULL, *to = NULL, *as = NULL, *schema = NULL, *source = NULL, *control = NULL;
	g_autofree char *answer_key = NULL, *images = NULL, *min_score = NULL, *columns = NULL,
	                *missing = NULL;
	gboolean sets = FALSE, fractions = FALSE, polygons = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("from", 0, &from, "potato, label-studio, openai, coco, alttest or wide", "TOOL"),
		LT_OPTION("to", 0, &to, "label-studio: write a sample as blind tasks", "TOOL"),
		LT_OPTION("as", 0, &as, "labels or predictions: the table to write", "TABLE"),
		LT_OPTION("schema", 0, &schema, "Take this schema, or give the rows this one", "NAME"),
		LT_OPTION("source", 0, &source, "Take this source, or give the rows this one", "NAME"),
		LT_FLAG("sets", &sets, "Answers are sets, so marking nothing is an answer"),
		LT_OPTION(
		    "control", 0, &control, "label-studio: the control tag that has the answer", "NAME"),
		LT_FLAG("fractions", &fractions, "label-studio: regions in fractions of the image"),
		LT_OPTION("answer-key", 0, &answer_key, "openai: the label's key in a JSON reply", "KEY"),
		LT_OPTION("images", 0, &images, "coco: the annotations that results go with", "FILE"),
		LT_OPTION("min-score", 0, &min_score, "coco: the lowest score to keep (default 0.5)", "S"),
		LT_FLAG("polygons", &polygons, "coco: polygons in place of boxes"),
		LT_OPTION("answer-columns", 0, &columns, "wide: the columns that hold answers", "A,B"),
		LT_OPTION("missing", 0, &missing, "wide: the words for no answer (default NA)", "A,B"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[FILE...]",
		.summary =
		    "Turn other tools' files into labels or predictions, or a sample into their tasks.",
		.example = "lt-import --from label-studio export.json -o labels.csv",
		.shared = LT_TABLE_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	g_autoptr(GPtrArray) answer_columns = lt_list_option("answer-columns", columns),
	                     missing_words = lt_list_option("missing", missing && *missing ? missing : NULL),
	                     image_files = lt_input_files(options, (char *[]){ images, NULL });
	lt_run_import(options,
	    (struct lt_import){
	        .conversion = lt_choose_conversion(from, to, own),
	        .as = (enum lt_import_as)lt_choice_option(
	            "as", as, (const char *const[]){ "labels", "predictions", NULL }, LT_AS_USUAL),
	        .schema = lt_text_option("schema", schema),
	        .source = lt_text_option("source", source),
	        .control = lt_text_option("control", control),
	        .answer_key = lt_text_option("answer-key", answer_key),
	        .answer_columns = columns ? answer_columns : NULL,
	        .missing = missing ? missing_words : NULL,
	        .images = images ? image_files->pdata[0] : NULL,
	        .min_score = lt_number_option("min-score", min_score, LT_SHARE, 0.5),
	        .sets = sets,
	        .polygons = polygons,
	        .fractions = fractions,
	    });
	return 0;
}
