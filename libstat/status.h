/* Where a contract stands. */
#ifndef LT_STATUS_H
#define LT_STATUS_H

enum lt_status {
	LT_MET,          /* the test passed */
	LT_INSUFFICIENT, /* more labels are needed */
	LT_INFEASIBLE,   /* there are enough labels, and no rule can pass */
	LT_VIOLATED,     /* audits show that accepted labels are wrong too often */
	LT_STALE,        /* the predictions or the scheme have changed since the test */
};

#endif
