#include "libio/pipeline.h"

#include <pthread.h>

struct slot {
	bool worked;
	GError *error;
};

struct run {
	const struct lt_pipeline *pipeline;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct slot *slots;
	size_t filled, claimed, drained; /* counts since the start; a turn's slot is its count modulo slots */
	bool filling, draining, ended;
	bool failed; /* slots that nobody has claimed come after the fault, and are left alone */
	GError *error;
};

static void fill(struct run *run)
{
	size_t turn = run->filled % run->pipeline->slots;
	struct slot *slot = &run->slots[turn];
	run->filling = true;
	pthread_mutex_unlock(&run->lock);
	bool more = run->pipeline->fill(run->pipeline->data, turn, &slot->error);
	pthread_mutex_lock(&run->lock);
	run->filling = false;
	run->ended = run->ended || !more;
	run->filled += more || slot->error;
}

static void work(struct run *run, size_t thread)
{
	size_t turn = run->claimed++ % run->pipeline->slots;
	struct slot *slot = &run->slots[turn];
	pthread_mutex_unlock(&run->lock);
	bool ok = !slot->error && run->pipeline->work(run->pipeline->data, turn, thread, &slot->error);
	pthread_mutex_lock(&run->lock);
	slot->worked = true;
	run->failed = run->failed || !ok;
	run->ended = run->ended || !ok;
}

static void drain(struct run *run)
{
	size_t turn = run->drained % run->pipeline->slots;
	struct slot *slot = &run->slots[turn];
	run->draining = true;
	pthread_mutex_unlock(&run->lock);
	if (!slot->error)
		run->pipeline->drain(run->pipeline->data, turn, &slot->error);
	pthread_mutex_lock(&run->lock);
	run->draining = slot->worked = false;
	run->error = g_steal_pointer(&slot->error);
	run->drained++;
}

static void take_turns(void *data, size_t thread)
{
	struct run *run = data;
	size_t slots = run->pipeline->slots;
	pthread_mutex_lock(&run->lock);
	while (!run->error && !(run->ended && !run->filling && run->drained == run->filled)) {
		if (!run->draining && run->slots[run->drained % slots].worked) {
			drain(run);
		} else if (!run->filling && !run->ended && run->filled - run->drained < slots) {
			fill(run);
		} else if (!run->failed && run->claimed < run->filled) {
			work(run, thread);
		} else {
			pthread_cond_wait(&run->changed, &run->lock);
			continue;
		}
		pthread_cond_broadcast(&run->changed);
	}
	pthread_mutex_unlock(&run->lock);
}

bool lt_pipeline_run(const struct lt_pipeline *pipeline, GError **error)
{
	g_autofree struct slot *slots = g_new0(struct slot, pipeline->slots);
	struct run run = { .pipeline = pipeline,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.slots = slots };
	lt_in_parallel(pipeline->threads, take_turns, &run);
	for (size_t i = 0; i < pipeline->slots; i++)
		g_clear_error(&slots[i].error);
	if (run.error)
		g_propagate_error(error, run.error);
	return !run.error;
}

struct thread {
	pthread_t handle;
	bool started;
	size_t number;
	void (*job)(void *data, size_t thread);
	void *data;
};

static void *run_thread(void *data)
{
	const struct thread *thread = data;
	thread->job(thread->data, thread->number);
	return NULL;
}

void lt_in_parallel(size_t threads, void (*job)(void *data, size_t thread), void *data)
{
	g_autofree struct thread *others = g_new0(struct thread, threads);
	for (size_t i = 1; i < threads; i++) {
		others[i] = (struct thread){ .number = i, .job = job, .data = data };
		others[i].started = pthread_create(&others[i].handle, NULL, run_thread, &others[i]) == 0;
	}
	job(data, 0);
	for (size_t i = 1; i < threads; i++) {
		if (others[i].started)
			pthread_join(others[i].handle, NULL);
		else
			job(data, i);
	}
}
