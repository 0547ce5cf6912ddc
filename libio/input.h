/* The bytes of a file, gzipped or not. */
#ifndef LT_INPUT_H
#define LT_INPUT_H

#include "libio/file.h"
#include "libio/text.h"

typedef struct lt_input LtInput;

/* Refuses formats that we know and do not read, such as Parquet. The file must outlive the input. */
LtInput *lt_input_open(const struct lt_file *file, GError **error);
void lt_input_free(LtInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtInput, lt_input_free)

const char *lt_input_name(const LtInput *input);

/* Looks at up to 16 first bytes, without reading them. */
bool lt_input_starts(const LtInput *input, const char *prefix);

/* From here on, converts the bytes from this encoding to UTF-8. A file that starts with the UTF-8 mark has
 * named its own, and is left as it is. */
bool lt_input_convert(LtInput *input, const char *encoding, GError **error);

/* Appends about `length` bytes: exactly so many unless they are converted. Returns how many, 0 at the
 * end, and -1 on an error. A gzip stream that is cut short is an error, not an end. */
gssize lt_input_read(LtInput *input, GString *to, size_t length, GError **error);

#endif
