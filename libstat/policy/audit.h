/* Whether audits show that accepted labels are wrong more often than a contract allows. */
#ifndef LT_AUDIT_H
#define LT_AUDIT_H

#include <stdbool.h>
#include <stddef.h>

struct lt_audit {
	size_t audits, errors; /* those after a violation too */
	double evidence;       /* after the last audit, or at the violation; it starts at 1 */
	bool violated;         /* at some audit the evidence reached 1 / delta */
};

/* The verdict on `count` audits, in the order of their answers. If each errs with a probability of at most
 * `error`, then `violated` is ever true with a probability of at most `delta`. Allocates nothing. */
struct lt_audit lt_audit(const bool *wrong, size_t count, double error, double delta);

#endif
