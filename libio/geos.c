#include "libio/geos.h"

#include <dlfcn.h>
#include <glib.h>

static void *load(void *table)
{
	struct lt_geos *geos = table;
	void *library = dlopen(LT_GEOS_FILE, RTLD_LAZY);
	bool whole = library != NULL;
#define FIND(name) whole = whole && (geos->name = (__typeof__(geos->name))dlsym(library, #name));
	LT_GEOS_FUNCTIONS(FIND)
#undef FIND
	return whole ? geos : NULL;
}

const struct lt_geos *lt_geos(void)
{
	static GOnce once = G_ONCE_INIT;
	static struct lt_geos geos;
	return g_once(&once, load, &geos);
}
