#include "libio/gzip.h"

#ifndef LT_ISAL
#define ZLIB_CONST
#include <zlib.h>

const char lt_gzip_engine[] = "zlib";

enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };

struct lt_inflater {
	z_stream stream;
};

struct lt_inflater *lt_inflater_new(void)
{
	struct lt_inflater *inflater = g_new0(struct lt_inflater, 1);
	if (inflateInit2(&inflater->stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
		g_error("zlib is out of memory");
	return inflater;
}

void lt_inflater_free(struct lt_inflater *inflater)
{
	if (inflater)
		inflateEnd(&inflater->stream);
	g_free(inflater);
}

enum lt_inflation lt_inflate(
    struct lt_inflater *inflater, struct lt_text *in, char **out, const char *out_end)
{
	z_stream *stream = &inflater->stream;
	stream->next_in = (const Bytef *)in->at;
	stream->avail_in = (uInt)in->length;
	stream->next_out = (Bytef *)*out;
	stream->avail_out = (uInt)(out_end - *out);
	int status = inflate(stream, Z_NO_FLUSH);
	*in = lt_text_after(*in, in->length - stream->avail_in);
	*out = (char *)stream->next_out;
	if (status == Z_OK || status == Z_BUF_ERROR)
		return LT_INFLATE_MORE;
	return status == Z_STREAM_END && inflateReset(stream) == Z_OK ? LT_INFLATE_MEMBER_ENDED
	                                                              : LT_INFLATE_DAMAGED;
}

uint32_t lt_deflate_piece(struct lt_text text, GString *packed)
{
	z_stream stream = { .next_in = (const Bytef *)text.at, .avail_in = (uInt)text.length };
	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
	    Z_OK)
		g_error("zlib is out of memory");
	/* deflateBound leaves out the empty block that a flush adds. */
	size_t room = deflateBound(&stream, text.length) + 64;
	g_string_truncate(packed, 0);
	stream.next_out = (Bytef *)lt_reserve(packed, room);
	stream.avail_out = (uInt)room;
	if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0)
		g_error("zlib could not compress %zu bytes", text.length);
	lt_extend_to(packed, (char *)stream.next_out);
	deflateEnd(&stream);
	return (uint32_t)crc32_z(0, (const Bytef *)text.at, text.length);
}
#endif
