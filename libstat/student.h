/* Student's t distribution, from GSL. Programs that use it call lt_student_setup first. */
#ifndef LT_STUDENT_H
#define LT_STUDENT_H

/* Makes GSL give NaN where it would otherwise abort. */
void lt_student_setup(void);

/* P(T <= t), and the t that is exceeded with this probability. df may be fractional. */
double lt_student_at_most(double t, double df);
double lt_student_exceeded(double probability, double df);

/* Likewise for the standard normal. */
double lt_normal_exceeded(double probability);

#endif
