#include "libio/log.h"

static const gint64 end_of_year_9999 = 253402300799;

gint64 lt_now(void)
{
	const char *fixed = g_getenv("SOURCE_DATE_EPOCH");
	gint64 seconds;
	if (fixed && g_ascii_string_to_signed(fixed, 10, 0, end_of_year_9999, &seconds, NULL))
		return seconds;
	return g_get_real_time() / G_USEC_PER_SEC;
}

gint64 lt_entry_time(const json_t *entry)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(lt_get_string(entry, "time"), NULL);
	return time ? g_date_time_to_unix(time) : 0;
}
