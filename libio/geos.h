/* GEOS, loaded at the first polygon. Linked in, it and the C++ library would add 2 ms to every start. */
#ifndef LT_GEOS_H
#define LT_GEOS_H

#include "libstat/loss/polygon.h"

#define LT_GEOS_FILE "libgeos_c.so.1"

/* NULL if it is not installed, or is older than 3.11. Any thread may call this. */
const struct lt_geos *lt_geos(void);

#endif
