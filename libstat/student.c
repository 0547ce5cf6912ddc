#include "libstat/student.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>

void lt_student_setup(void)
{
	gsl_set_error_handler_off();
}

double lt_student_at_most(double t, double df)
{
	return gsl_cdf_tdist_P(t, df);
}

double lt_student_exceeded(double probability, double df)
{
	return gsl_cdf_tdist_Qinv(probability, df);
}

double lt_normal_exceeded(double probability)
{
	return gsl_cdf_ugaussian_Qinv(probability);
}
