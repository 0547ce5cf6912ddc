/* Threads that fill slots in order, work on them in any order, and drain them in order. Private to libio.
 *
 * No thread is tied to a step. One that finds room to fill goes on filling while the others work, so
 * inflation has a thread to itself when it is the slowest step, and lends that thread out when it is not. */
#ifndef LT_PIPELINE_H
#define LT_PIPELINE_H

#include "libio/error.h"

struct lt_pipeline {
	size_t threads, slots;
	void *data;
	/* Each returns false with the error set to stop the run. fill returns false without one at the end.
	 */
	bool (*fill)(void *data, size_t slot, GError **error);
	bool (*work)(void *data, size_t slot, size_t thread, GError **error);
	bool (*drain)(void *data, size_t slot, GError **error);
};

/* The error, if any, is that of the earliest slot, whatever the threads. A thread whose work has failed
 * is given no more, so it may leave its state half-way. */
bool lt_pipeline_run(const struct lt_pipeline *pipeline, GError **error);

/* Calls job(data, number) for each number below `threads`, at the same time, and waits for them all. */
void lt_in_parallel(size_t threads, void (*job)(void *data, size_t thread), void *data);

#endif
