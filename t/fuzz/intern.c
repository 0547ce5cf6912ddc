/* Takes the place of GLib's function under libFuzzer. GLib abandons its table of names each time that it
 * grows, which a long run's column names would make into a report of leaks. */
#include <glib.h>

const char *g_intern_string(const char *string)
{
	static GMutex lock;
	static GStringChunk *strings;
	g_mutex_lock(&lock);
	strings = strings ? strings : g_string_chunk_new(4096);
	const char *interned = string ? g_string_chunk_insert_const(strings, string) : NULL;
	g_mutex_unlock(&lock);
	return interned;
}
