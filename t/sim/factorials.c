/* Simulations ask for the same few thousand log-factorials over and over. The linker sends libstat's calls
 * here, and they get the library's own values. */
#include <stddef.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): ld(1) sets these names */
long double __real_lgammal_r(long double x, int *sign);
long double __wrap_lgammal_r(long double x, int *sign);

long double __wrap_lgammal_r(long double x, int *sign)
{
	enum { REMEMBERED = 1 << 16 };
	static long double known[REMEMBERED];
	double plain = (double)x;
	if (!(plain > 2 && plain < REMEMBERED) || (size_t)plain != x)
		return __real_lgammal_r(x, sign);
	*sign = 1;
	long double *value = &known[(size_t)plain];
	return *value > 0 ? *value : (*value = __real_lgammal_r(x, sign));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
