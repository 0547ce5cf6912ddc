/* What the log records of a test's subject, terms and labels, so that a later run can tell what has changed.
 */
#ifndef LT_TERMS_H
#define LT_TERMS_H

#include "cmd/study/ground.h"

/* These give new JSON. */

/* The predictions, their versions and the scheme. */
json_t *lt_subject_marks(
    const struct lt_ground *ground, const struct lt_contract *contract, const LtCascade *cascade);

/* A contract's keys, but for its id. */
json_t *lt_terms_of(const struct lt_contract *contract);

/* Digests of the first `draws`: `items`, which of them are cert and answered; `cert` and `dev`, the answers.
 */
json_t *lt_label_marks(const LtJoin *join, const struct lt_docket *docket, size_t draws);

/* By source, the keys of the cert items among the first `draws` that count as errors. */
json_t *lt_wrong_items(const LtPeople *people, const struct lt_docket *docket, size_t place,
    const LtCascade *cascade, size_t draws);

/* Whether one of these errors is new to a logged test, and lies in a set that it tested. */
bool lt_has_more_errors(
    const LtLog *log, const json_t *entry, json_t *test, json_t *wrong, const LtCascade *cascade);

/* Whether dev chooses the rule. */
bool lt_uses_dev(const struct lt_docket *docket, const LtPeople *people);

#endif
