#include "cmd/core/config-words.h"

#include <glib.h>

/* Patterns and their replacements, applied in this order. */
static const char *const wordings[][2] = {
	{ "--column (\\w+)=([A-Z]+)", "column: {\\1: \\2} in the config" },
	{ "--column (\\w+)=", "column: {\\1: \"\"} in the config" },
	{ "--family ordinal --scheme-labels", "family: ordinal and the scheme's labels key" },
	{ "--scheme-labels( low,middle,high)?", "the scheme's labels key" },
	{ "--min-value and --max-value", "the scheme's min_value and max_value" },
	{ "--labels-encoding", "labels_encoding" },
	{ "--(encoding|estimand|family|metric|truth) (?!')(?=[a-z])", "\\1: " },
	{ "--(show|uncertain)", "humans.\\1" },
	{ "--(encoding|threshold|tolerance)", "\\1" },
	{ "--per-class", "per_class" },
	{ "for lt-sample, --min-per-group", "humans.min_per_group" },
	{ " Give the rule with --result\\.", "" },
};

char *lt_in_config_words(const char *message)
{
	char *text = g_strdup(message);
	for (size_t i = 0; i < G_N_ELEMENTS(wordings) && strstr(text, "--"); i++) {
		g_autofree char *pattern =
		                    g_strconcat("(?<!\\w)'.*?'(?!\\w)(*SKIP)(*FAIL)|", wordings[i][0], NULL),
		                *before = text;
		/* Raw, since a file's name need not be UTF-8. */
		g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
		text = g_regex_replace(regex, before, -1, 0, wordings[i][1], 0, NULL);
		text = text ? text : g_steal_pointer(&before);
	}
	return text;
}
