#include "cmd/core/program.h"

#include <stdio.h>
#include <unistd.h>

#include "cmd/core/config-words.h"
#include "libio/number.h"

static LtOutput *unfinished;

bool lt_is_quiet, lt_has_config;

G_GNUC_PRINTF(1, 0) static void say(const char *format, va_list arguments)
{
	g_autofree char *message = g_strdup_vprintf(format, arguments),
	                *reworded = lt_has_config ? lt_in_config_words(message) : NULL;
	/* In one write, unlike warnx, since programs may run side by side. */
	(void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, reworded ? reworded : message);
}

void lt_warn(const char *format, ...)
{
	if (lt_is_quiet)
		return;
	va_list arguments;
	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
}

void lt_die(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
	g_clear_pointer(&unfinished, lt_output_free);
	_exit(LT_EXIT_TROUBLE);
}

void lt_need_memory(bool had_enough)
{
	if (!had_enough)
		lt_die("out of memory");
}

const char *lt_q(const char *text)
{
	g_autofree char *quoted = lt_quote(lt_text_of(text));
	return g_intern_string(quoted);
}

const char *lt_q_list(const GPtrArray *strings)
{
	g_autofree char *list = lt_quote_list(strings);
	return g_intern_string(list);
}

const char *lt_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

LtOutput *lt_begin_output(const char *path)
{
	return unfinished = LT_TRY(lt_output_open(path, &error));
}

void lt_end_output(LtOutput *output)
{
	LT_TRY(lt_output_commit(output, &error));
	unfinished = NULL;
	lt_output_free(output);
}

void lt_put(LtOutput *output, const GString *text)
{
	LT_TRY(lt_output_write(output, lt_text_in(text), &error));
}

void lt_write_text(const char *path, const GString *text)
{
	LtOutput *output = lt_begin_output(path);
	lt_put(output, text);
	lt_end_output(output);
}

void lt_put_header(LtOutput *output, const LtWriter *writer)
{
	g_autoptr(GString) header = g_string_new(NULL);
	lt_write_header(writer, header);
	lt_put(output, header);
}

void lt_rewrite_row(const LtWriter *writer, GString *out, struct lt_cell added, const struct lt_row *row)
{
	struct lt_text text = lt_row_text(row, LT_LABEL);
	double number;
	if (!row->decimal_comma || !memchr(text.at, ',', text.length) || !lt_parse_number(text, &number)) {
		lt_write_extended(writer, out, added, row);
		return;
	}
	g_autofree char *with_point = g_strdelimit(g_strndup(text.at, text.length), ",", '.');
	struct lt_cell label = lt_string_cell(with_point);
	struct lt_row rewritten = *row;
	rewritten.role[LT_LABEL] = &label;
	lt_write_extended(writer, out, added, &rewritten);
}

void lt_show_progress(const char *file, size_t lines)
{
	const gint64 patience = G_TIME_SPAN_SECOND, pause = G_TIME_SPAN_SECOND / 4;
	static gint64 due;
	static bool shown;
	gint64 now = g_get_monotonic_time();
	due = due ? due : now + patience;
	if (lines == 0 && shown)
		(void)fputs("\r\033[K", stderr);
	shown = shown && lines > 0;
	if (lines > 0 && now >= due) {
		(void)fprintf(stderr, "\r%s: %s: line %s\033[K", program_invocation_short_name, file,
		    lt_format_count(lines).text);
		due = now + pause;
		shown = true;
	}
}
