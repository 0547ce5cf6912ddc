#include <stdint.h>

#include "libio/pipeline.h"

enum { SLOTS = 6, THREADS = 3, TURNS = 200 };

struct job {
	size_t fails_from, fill_fails_at;
	size_t filled, drained, turn_in[SLOTS];
	bool has_failed[THREADS];
};

static bool fill(void *data, size_t slot, GError **error)
{
	struct job *job = data;
	job->turn_in[slot] = job->filled++;
	return job->turn_in[slot] == job->fill_fails_at ? lt_fail(error, "fill") : job->turn_in[slot] < TURNS;
}

static bool work(void *data, size_t slot, size_t thread, GError **error)
{
	struct job *job = data;
	g_assert_false(job->has_failed[thread]);
	/* Later turns overtake the first that fails. */
	if (job->turn_in[slot] == job->fails_from)
		g_usleep(2000);
	job->has_failed[thread] = job->turn_in[slot] >= job->fails_from;
	return !job->has_failed[thread] || lt_fail(error, "work %zu", job->turn_in[slot]);
}

static bool drain(void *data, size_t slot, GError **error)
{
	(void)error;
	struct job *job = data;
	g_assert_cmpuint(job->turn_in[slot], ==, job->drained);
	job->drained++;
	return true;
}

static void assert_run(size_t fails_from, size_t fill_fails_at, size_t drained, const char *message)
{
	for (size_t round = 0; round < 60; round++) {
		struct job job = { .fails_from = fails_from, .fill_fails_at = fill_fails_at };
		const struct lt_pipeline pipeline = { 1 + round % THREADS, SLOTS, &job, fill, work, drain };
		g_autoptr(GError) error = NULL;
		g_assert_true(lt_pipeline_run(&pipeline, &error) == !message);
		g_assert_cmpstr(error ? error->message : NULL, ==, message);
		g_assert_cmpuint(job.drained, ==, drained);
	}
}

static void test_drains_in_order(void)
{
	assert_run(SIZE_MAX, SIZE_MAX, TURNS, NULL);
}

static void test_earliest_fault(void)
{
	assert_run(50, SIZE_MAX, 50, "work 50");
	assert_run(50, 52, 50, "work 50");
	assert_run(50, 49, 49, "fill");
	assert_run(SIZE_MAX, 0, 0, "fill");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pipeline/drains-in-order", test_drains_in_order);
	g_test_add_func("/pipeline/earliest-fault", test_earliest_fault);
	return g_test_run();
}
