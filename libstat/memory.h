/* Scratch memory that is released on every path out of a function. */
#ifndef LT_MEMORY_H
#define LT_MEMORY_H

#include <stdlib.h>

static inline void lt_free_indirect(void *pointer)
{
	free(*(void **)pointer);
}

#define LT_SCRATCH __attribute__((cleanup(lt_free_indirect)))

/* A zeroed array. NULL always means that memory ran out, even when count is 0. */
#define LT_NEW(type, count) ((type *)calloc((size_t)(count) + 1, sizeof(type)))

#endif
