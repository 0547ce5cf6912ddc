/* Audits on synthetic streams: false alarms at exactly the contract's error, and the delay to find a rise. */
#include "libstat/policy/audit.h"
#include "libstat/random.h"
#include "t/sim/scenario.h"

enum { LONG_STREAM = 50000, GOOD_AUDITS = 20000, BAD_AUDITS = 10000 };

static const double target = 0.05, good_rate = 0.04, bad_rate = 0.15;

static void draw_audits(struct lt_random *random, bool *wrong, size_t count, double rate)
{
	for (size_t i = 0; i < count; i++)
		wrong[i] = lt_random_uniform(random) < rate;
}

static void test_false_alarms(const void *data)
{
	double error = *(const double *)data;
	size_t streams = study_count(&(struct scenario){ .short_studies = 300 }), alarms = 0;
	g_autofree bool *wrong = g_new(bool, LONG_STREAM);
	for (size_t i = 0; i < streams; i++) {
		draw_audits(&(struct lt_random){ study_seed(i) }, wrong, LONG_STREAM, error);
		alarms += lt_audit(wrong, LONG_STREAM, error, SIM_ALPHA).violated;
	}
	print_row("%zu streams of %d | false alarms %4.1f%%", streams, LONG_STREAM, percent(alarms, streams));
	if (plainly_above(alarms, streams, SIM_ALPHA))
		g_test_fail_printf("false alarms exceed the level");
}

/* The bad audits that it takes to raise the alarm; all of them if they do not. */
static size_t delay_of_audits(const bool *wrong)
{
	size_t low = 0, high = BAD_AUDITS;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (lt_audit(wrong, GOOD_AUDITS + middle, target, SIM_ALPHA).violated)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Likewise for one likelihood ratio that runs from the first audit, and so must win back what it lost. */
static size_t delay_of_single_bet(const bool *wrong, double rate)
{
	const double steps[] = { log((1 - rate) / (1 - target)), log(rate / target) },
	             bound = -log(SIM_ALPHA);
	double log_ratio = 0;
	size_t seen = 0;
	while (seen < GOOD_AUDITS + BAD_AUDITS && log_ratio < bound)
		log_ratio += steps[wrong[seen++]];
	return seen > GOOD_AUDITS ? seen - GOOD_AUDITS : 0;
}

/* Of single bets, one on 5.3% finds this very rise soonest, and 7.5% is the least rate that audits try. */
static void test_delay(void)
{
	size_t streams = study_count(&(struct scenario){ 0 }), watched = 0;
	double ours = 0, tuned = 0, plain = 0;
	g_autofree bool *wrong = g_new(bool, GOOD_AUDITS + BAD_AUDITS);
	for (size_t i = 0; i < streams; i++) {
		struct lt_random random = { study_seed(i) };
		draw_audits(&random, wrong, GOOD_AUDITS, good_rate);
		draw_audits(&random, wrong + GOOD_AUDITS, BAD_AUDITS, bad_rate);
		const size_t delays[] = { delay_of_audits(wrong), delay_of_single_bet(wrong, 0.053),
			delay_of_single_bet(wrong, 0.075) };
		if (!delays[0] || !delays[1] || !delays[2])
			continue; /* an alarm before the rise has no delay */
		watched++;
		ours += (double)delays[0];
		tuned += (double)delays[1];
		plain += (double)delays[2];
	}
	print_row("%zu streams | mean delay %.0f | a single bet on 5.3%% %.0f | on 7.5%% %.0f", watched,
	    ours / (double)watched, tuned / (double)watched, plain / (double)watched);
	if (!(ours < 350 * (double)watched && 5 * ours < tuned))
		g_test_fail_printf("the rise was found too late");
}

int main(int argc, char **argv)
{
	/* These leave four rates to bet on, then three, two, one and none. */
	static const double errors[] = { 0.01, 0.05, 0.2, 0.4, 0.6, 0.8 };
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t e = 0; e < G_N_ELEMENTS(errors); e++) {
		g_autofree char *path = g_strdup_printf("/audit/false-alarms/%g", errors[e]);
		g_test_add_data_func(path, &errors[e], test_false_alarms);
	}
	g_test_add_func("/audit/delay", test_delay);
	return g_test_run();
}
