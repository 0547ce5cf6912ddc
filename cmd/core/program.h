/* How a program speaks, writes and ends. */
#ifndef LT_PROGRAM_H
#define LT_PROGRAM_H

#include "libio/output.h"
#include "libio/writer.h"

enum { LT_EXIT_NOT_MET = 1, LT_EXIT_TROUBLE = 2, LT_EXIT_TESTS_DUE = 3 };

/* "lt-name: ..." on standard error. lt_die drops any unfinished output, and exits 2. */
void lt_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_NORETURN void lt_die(const char *format, ...) G_GNUC_PRINTF(1, 2);

extern bool lt_is_quiet;   /* silences lt_warn */
extern bool lt_has_config; /* so messages and notes name its keys, and not options */

/* Makes a call whose last argument is `&error`, and dies with that error if it gives false or NULL. */
#define LT_TRY(call)                                  \
	({                                            \
		GError *error = NULL;                 \
		__auto_type outcome = (call);         \
		if (!outcome)                         \
			lt_die("%s", error->message); \
		outcome;                              \
	})

/* Dies if a function of libstat gave false. */
void lt_need_memory(bool had_enough);

/* Users' text in quotes, and a list of strings so, for a message. These last until the program ends. */
const char *lt_q(const char *text);
const char *lt_q_list(const GPtrArray *strings);

/* "s" unless the count is 1. */
const char *lt_plural(size_t count);

/* A program has one output at a time. These die on failure. */
LtOutput *lt_begin_output(const char *path);
void lt_end_output(LtOutput *output);
void lt_put(LtOutput *output, const GString *text);
void lt_put_header(LtOutput *output, const LtWriter *writer);

/* An output that is just this text. */
void lt_write_text(const char *path, const GString *text);

/* As lt_write_extended. A label such as 1,125 is a fraction only among semicolons, so it gains a point. */
void lt_rewrite_row(const LtWriter *writer, GString *out, struct lt_cell added, const struct lt_row *row);

/* For struct lt_reading: a line on a terminal, once the work has taken a while. */
void lt_show_progress(const char *file, size_t lines);

#endif
