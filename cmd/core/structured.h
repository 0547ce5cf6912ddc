/* Which structured family a schema's labels are of, and whether they all are. Any fault ends the program. */
#ifndef LT_STRUCTURED_H
#define LT_STRUCTURED_H

#include "cmd/core/cascade.h"
#include "cmd/core/people.h"

/* After a scan: a schema that has shapes may have no other JSON. `file` is for rows from a stored index. */
void lt_check_structured(const LtIndex *index, const char *file);

/* For a scheme that states none: the family of the machine's shapes, or else of people's, or LT_FAMILIES. The
 * cascade may be NULL. */
enum lt_family lt_structured_family(const LtCascade *cascade, const LtPeople *people);

/* The answer must be a well-formed label of this structured family. */
void lt_require_shapes(enum lt_family family, const struct lt_response *answer);

#endif
