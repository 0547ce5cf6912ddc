/* From a census and the sample to the problems that lt_ppi solves. Any fault ends the program. */
#ifndef LT_ESTIMANDS_H
#define LT_ESTIMANDS_H

#include "cmd/core/census.h"
#include "libstat/ppi.h"

enum lt_estimand { LT_PREVALENCE, LT_MEAN, LT_MACHINE_ACCURACY, LT_ESTIMANDS };
extern const char *const lt_estimand_names[LT_ESTIMANDS + 1]; /* ends in NULL */

/* One sampled item. */
struct lt_unit {
	uint32_t group;
	double pi;
	bool gap;
	double truth,
	    machine; /* for LT_MEAN the labels; for accuracy, whether it is right, and the confidence */
	struct lt_classes true_classes, machine_classes;
};

typedef struct {
	enum lt_estimand estimand;
	LtCensus *census;
	GArray *units; /* struct lt_unit, by group and then by pi */
	size_t answered, gaps, lost;
	size_t unused_top_ups;
	bool unequal;
	double stands_for; /* the items that the rows add up to by their pi, if that is plainly too few; else
	                      0 */
	double lowest_pi;
	double low, high; /* of the scale, for LT_MEAN */
} LtSurvey;

/* The estimand for a family, if the user names none. */
enum lt_estimand lt_usual_estimand(enum lt_family family);

/* With `dev_only`, reads no cert label. */
LtSurvey *lt_survey_new(const LtSubject *subject, enum lt_estimand estimand, bool dev_only);
void lt_survey_free(LtSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtSurvey, lt_survey_free)

/* One number to estimate. */
struct lt_question {
	const struct lt_group *group;
	const char *label;   /* NULL for a mean or the accuracy */
	const char *measure; /* prevalence, mean, accuracy, precision, recall or f1 */
	double machine_only; /* NaN if the machine alone says nothing of it */
	struct lt_ppi_problem problem;
	bool is_overlap; /* the problem is the classes' Jaccard overlap J, and the answer is F1 = 2J / (1 + J)
	                  */
};

/* Calls `ask` for each, group by group. A question lasts for its call. */
void lt_survey_questions(const LtSurvey *survey, double alpha,
    void (*ask)(void *data, const struct lt_question *question), void *data);

/* The answer from this sample, or from one `growth` times as large. */
struct lt_estimate lt_answer_question(const struct lt_question *question, double growth);

#endif
