#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "libstat/policy/audit.h"

struct audit_case {
	double error, delta;
	const char *audits; /* x for a wrong one */
	size_t violated_at; /* counted from 1; 0 for never */
	double evidence;
};

#include "t/reference/audit.inc"

/* From exact fractions (t/reference/audit.py), to a relative 10^-12. */
static void test_evidence(void)
{
	for (const struct audit_case *c = audit_cases; c < audit_cases + G_N_ELEMENTS(audit_cases); c++) {
		bool wrong[100] = { false };
		size_t count = strlen(c->audits), errors = 0;
		g_assert_cmpuint(count, <=, G_N_ELEMENTS(wrong));
		for (size_t i = 0; i < count; i++) {
			wrong[i] = c->audits[i] == 'x';
			errors += wrong[i];
		}
		struct lt_audit audit = lt_audit(wrong, count, c->error, c->delta);
		g_assert_true(audit.audits == count && audit.errors == errors);
		g_assert_cmpfloat_with_epsilon(audit.evidence, c->evidence, c->evidence * 1e-12);
		for (size_t seen = 0; seen <= count; seen++)
			g_assert_cmpint(lt_audit(wrong, seen, c->error, c->delta).violated, ==,
			    c->violated_at && seen >= c->violated_at);
	}
}

/* At error 0.5 the one rate is 0.75. An error makes the total 1.5 / 2 + 1 / 2, which is 1 / 0.8. */
static void test_reaching_the_bound_violates(void)
{
	const bool wrong[] = { true };
	g_assert_true(lt_audit(wrong, 1, 0.5, 0.8).violated);
	g_assert_false(lt_audit(wrong, 1, 0.5, 0.799).violated);
}

/* Over all 2^14 streams at the contract's rate, the stopped evidence has a mean of exactly 1. */
static void test_bets_are_fair(void)
{
	enum { COUNT = 14 };
	const double errors[] = { 0.05, 0.2, 0.4, 0.6, 0.8 }, delta = 0.3;
	for (size_t e = 0; e < G_N_ELEMENTS(errors); e++) {
		double mean = 0, alarms = 0;
		for (unsigned stream = 0; stream < 1U << COUNT; stream++) {
			bool wrong[COUNT];
			double chance = 1;
			for (unsigned i = 0; i < COUNT; i++) {
				wrong[i] = stream >> i & 1;
				chance *= wrong[i] ? errors[e] : 1 - errors[e];
			}
			struct lt_audit audit = lt_audit(wrong, COUNT, errors[e], delta);
			mean += chance * audit.evidence;
			alarms += audit.violated ? chance : 0;
		}
		g_assert_cmpfloat_with_epsilon(mean, 1, 1e-12);
		g_assert_true(alarms > 0 && alarms <= delta);
	}
}

/* Long runs of right and of wrong audits, each way round. */
static void test_extremes_stay_finite(void)
{
	enum { RUN = 50000 };
	static bool wrong[3 * RUN];
	memset(wrong + RUN, true, RUN);
	const double errors[] = { 0, DBL_MIN, 0.05, 1.0 / 6, 2.0 / 3, 1 - DBL_EPSILON / 2, 1, NAN };
	const double deltas[] = { 0, DBL_TRUE_MIN, 1e-300, 0.1 };
	for (size_t e = 0; e < G_N_ELEMENTS(errors); e++) {
		for (size_t d = 0; d < G_N_ELEMENTS(deltas); d++) {
			for (size_t from = 0; from <= RUN; from += RUN) {
				struct lt_audit audit = lt_audit(wrong + from, 2 * RUN, errors[e], deltas[d]);
				g_assert_true(isfinite(audit.evidence) && audit.evidence > 0);
				g_assert_cmpuint(audit.errors, ==, RUN);
				if (errors[e] < 0.9)
					g_assert_cmpint(audit.violated, ==, deltas[d] >= 1e-300);
			}
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/audit/evidence", test_evidence);
	g_test_add_func("/audit/reaching-the-bound-violates", test_reaching_the_bound_violates);
	g_test_add_func("/audit/bets-are-fair", test_bets_are_fair);
	g_test_add_func("/audit/extremes-stay-finite", test_extremes_stay_finite);
	return g_test_run();
}
