/* Whether people and the machine measure shapes alike. Shapes in two units never overlap, so a test would
 * find the machine always wrong, and a study would send every item to people. */
#ifndef LT_UNITS_H
#define LT_UNITS_H

#include "cmd/core/judge.h"

/* Ends the program if one side's regions are plainly in fractions of the image, and the other's are not. */
void lt_require_one_unit(const LtJudge *judge);

/* Adds a new string where one side's numbers are mostly several times the other's, or its boxes look like two
 * corners. */
void lt_note_units(const LtJudge *judge, GPtrArray *notes);

#endif
