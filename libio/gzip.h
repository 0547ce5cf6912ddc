/* The gzip engine: ISA-L in a build that has it, else zlib. */
#ifndef LT_GZIP_H
#define LT_GZIP_H

#include <stdint.h>

#include "libio/text.h"

extern const char lt_gzip_engine[];

struct lt_inflater;
struct lt_inflater *lt_inflater_new(void);
void lt_inflater_free(struct lt_inflater *inflater);

enum lt_inflation { LT_INFLATE_MORE, LT_INFLATE_MEMBER_ENDED, LT_INFLATE_DAMAGED };

/* Inflates from `in` to *out, advancing both. After a member's end, the next call starts another.
 * The first call of a member must be given its whole header. */
enum lt_inflation lt_inflate(
    struct lt_inflater *inflater, struct lt_text *in, char **out, const char *out_end);

/* Replaces `packed` by deflate blocks that stand alone and end on a byte, so that threads can compress
 * the pieces of one member. Returns the CRC-32 of the text. */
uint32_t lt_deflate_piece(struct lt_text text, GString *packed);

#endif
