/* xxHash, compiled into its callers: ids are so short that a call would cost as much as the hash. */
#ifndef LT_HASH_H
#define LT_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
