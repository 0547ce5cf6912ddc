/* Expected values come from SciPy 1.18's scipy.stats. */
#include <glib.h>
#include <math.h>

#include "libstat/student.h"

static void near(double got, double want)
{
	g_assert_cmpfloat_with_epsilon(got, want, 1e-8 * want);
}

static void test_values(void)
{
	near(lt_student_at_most(-2.5, 29), 0.009162672169213043);       /* t.cdf */
	near(lt_student_at_most(-8, 499), 4.3805938573558256e-15);      /* t.cdf */
	near(lt_student_at_most(0.3, 1000000.0), 0.617911391010503);    /* t.cdf */
	near(lt_student_exceeded(0.025, 9), 2.2621571627982053);        /* t.isf */
	near(lt_student_exceeded(0.005, 2.5), 7.163728138948786);       /* t.isf */
	near(lt_student_exceeded(0.05, 10000000.0), 1.644853779328402); /* t.isf */
	near(lt_student_exceeded(1e-07, 2), 2236.0676420895793);        /* t.isf */
	near(lt_normal_exceeded(0.025), 1.9599639845400545);            /* norm.isf */
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/student/values", test_values);
	return g_test_run();
}
