#include "libio/gzip.h"

#ifdef LT_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

const char lt_gzip_engine[] = "ISA-L";

struct lt_inflater {
	struct inflate_state state;
};

struct lt_inflater *lt_inflater_new(void)
{
	struct lt_inflater *inflater = g_new(struct lt_inflater, 1);
	isal_inflate_init(&inflater->state);
	return inflater;
}

void lt_inflater_free(struct lt_inflater *inflater)
{
	g_free(inflater);
}

enum lt_inflation lt_inflate(
    struct lt_inflater *inflater, struct lt_text *in, char **out, const char *out_end)
{
	struct inflate_state *state = &inflater->state;
	state->crc_flag = ISAL_GZIP;
	state->next_in = (uint8_t *)in->at;
	state->avail_in = (uint32_t)in->length;
	state->next_out = (uint8_t *)*out;
	state->avail_out = (uint32_t)(out_end - *out);
	int status = isal_inflate(state);
	*in = lt_text_after(*in, in->length - state->avail_in);
	*out = (char *)state->next_out;
	if (status < 0)
		return LT_INFLATE_DAMAGED;
	if (state->block_state != ISAL_BLOCK_FINISH)
		return LT_INFLATE_MORE;
	isal_inflate_reset(state);
	return LT_INFLATE_MEMBER_ENDED;
}

static void append_stored_block(GString *packed, struct lt_text text)
{
	const uint16_t lengths[2] = { GUINT16_TO_LE((uint16_t)text.length),
		GUINT16_TO_LE((uint16_t)~text.length) };
	g_string_append_c(packed, 0);
	lt_append(packed, (struct lt_text){ (const char *)lengths, sizeof lengths });
	lt_append(packed, text);
}

static void append_deflated(GString *packed, struct lt_text history, struct lt_text text)
{
	struct deflater {
		struct isal_zstream stream;
		uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
	};
	g_autofree struct deflater *deflater = g_new(struct deflater, 1);
	/* ISA-L's initializers leave some members as they find them. */
	struct isal_zstream *stream = memset(&deflater->stream, 0, sizeof deflater->stream);
	size_t room = text.length + text.length / 4 + 1024; /* at worst a byte takes 9 bits */
	isal_deflate_init(stream);
	stream->level = 1;
	stream->level_buf = deflater->level_buffer;
	stream->level_buf_size = sizeof deflater->level_buffer;
	stream->flush = SYNC_FLUSH;
	stream->next_in = (uint8_t *)text.at;
	stream->avail_in = (uint32_t)text.length;
	stream->next_out = (uint8_t *)lt_reserve(packed, room);
	stream->avail_out = (uint32_t)room;
	if (isal_deflate_set_dict(stream, (uint8_t *)history.at, (uint32_t)history.length) != COMP_OK ||
	    isal_deflate(stream) != COMP_OK || stream->avail_in > 0 ||
	    stream->internal_state.state != ZSTATE_NEW_HDR)
		g_error("ISA-L could not compress %zu bytes", text.length);
	lt_extend_to(packed, (char *)stream->next_out);
}

/* When ISA-L 2.30 starts with no history, about one piece in 10,000 comes out differently at another address
 * of its stream. So that equal tables give equal files, a piece's first bytes are stored, and serve as
 * history. */
uint32_t lt_deflate_piece(struct lt_text text, GString *packed)
{
	const struct lt_text opening = { text.at, MIN(text.length, 16) };
	g_string_truncate(packed, 0);
	append_stored_block(packed, opening);
	if (text.length > opening.length)
		append_deflated(packed, opening, lt_text_after(text, opening.length));
	return crc32_gzip_refl(0, (const uint8_t *)text.at, text.length);
}
#endif
