#include "libio/input.h"

#include <fcntl.h>
#include <unistd.h>

#include "libio/gzip.h"

enum {
	PEEK_BYTES = 16,
	PACKED_BYTES = 256 << 10,
	/* ISA-L 2.30 forgets a gzip header that comes in two parts, so a member starts with this much. */
	HEADER_BYTES = 80 << 10,
};

struct lt_input {
	const char *name;
	int fd;
	char peeked[PEEK_BYTES];
	struct lt_text ahead; /* the part of peeked that has not been read */
	bool file_ended;

	struct lt_inflater *inflater; /* NULL if the file is not gzipped */
	char *packed;
	struct lt_text unpacked; /* the part of packed that has not been inflated */
	bool in_member;

	char *encoding; /* NULL if nothing is converted */
	GIConv converter;
	GString *unconverted;
	size_t converted_lines;
};

static gssize read_file(LtInput *input, char *to, size_t length, GError **error)
{
	gssize got = input->file_ended ? 0 : lt_read_fully(input->fd, to, length);
	if (got < 0)
		(void)lt_fail_errno(error, input->name);
	input->file_ended = got < (gssize)length;
	return got;
}

static bool refill_packed(LtInput *input, GError **error)
{
	size_t kept = input->unpacked.length;
	if (input->file_ended || kept >= (input->in_member ? 1 : HEADER_BYTES))
		return true;
	memmove(input->packed, input->unpacked.at, kept);
	gssize got = read_file(input, input->packed + kept, PACKED_BYTES - kept, error);
	input->unpacked = (struct lt_text){ input->packed, kept + (size_t)MAX(got, 0) };
	return got >= 0;
}

static bool inflate_into(LtInput *input, char **at, const char *end, GError **error)
{
	while (*at < end) {
		if (!refill_packed(input, error))
			return false;
		bool starved = input->unpacked.length == 0;
		if (starved && !input->in_member)
			break;
		const char *before = *at;
		enum lt_inflation outcome = lt_inflate(input->inflater, &input->unpacked, at, end);
		if (outcome == LT_INFLATE_DAMAGED)
			return lt_fail(error,
			    "%s: the gzip data is damaged, or fails its checksum; copy or write it again",
			    input->name);
		input->in_member = outcome == LT_INFLATE_MORE;
		if (starved && input->in_member && *at == before)
			return lt_fail(
			    error, "%s: the gzip data is truncated; copy or write it again", input->name);
	}
	return true;
}

static gssize read_unzipped(LtInput *input, char *to, size_t length, GError **error)
{
	if (!input->inflater)
		return read_file(input, to, length, error);
	char *at = to;
	return inflate_into(input, &at, to + length, error) ? at - to : -1;
}

static gssize append_unzipped(LtInput *input, GString *to, size_t length, GError **error)
{
	size_t early = MIN(length, input->ahead.length);
	char *at = mempcpy(lt_reserve(to, length), input->ahead.at, early);
	input->ahead = lt_text_after(input->ahead, early);
	gssize got = read_unzipped(input, at, length - early, error);
	if (got < 0)
		return -1;
	lt_extend_to(to, at + got);
	return (gssize)early + got;
}

static gssize append_converted(LtInput *input, GString *to, size_t length, GError **error)
{
	GString *from = input->unconverted;
	gssize got = append_unzipped(input, from, length, error);
	if (got < 0)
		return -1;
	gsize left = from->len, room = 4 * from->len + 16;
	char *in = from->str, *start = lt_reserve(to, room), *out = start;
	bool failed = g_iconv(input->converter, &in, &left, &out, &room) == (gsize)-1;
	bool split_character = failed && errno == EINVAL && (size_t)got == length;
	/* Some converters hold a letter back, in case an accent follows. */
	if (!failed && (size_t)got < length)
		failed = g_iconv(input->converter, NULL, NULL, &out, &room) == (gsize)-1;
	lt_extend_to(to, out);
	for (const char *at = start; at < out; at++)
		input->converted_lines += *at == '\n';
	if (failed && !split_character) {
		(void)lt_fail(error, "%s:%zu: this is not %s text; check --encoding", input->name,
		    input->converted_lines + 1, input->encoding);
		return -1;
	}
	g_string_erase(from, 0, in - from->str);
	return out - start;
}

gssize lt_input_read(LtInput *input, GString *to, size_t length, GError **error)
{
	return input->encoding ? append_converted(input, to, length, error)
	                       : append_unzipped(input, to, length, error);
}

bool lt_input_convert(LtInput *input, const char *encoding, GError **error)
{
	input->converter = g_iconv_open("UTF-8", encoding);
	if ((gintptr)input->converter == -1)
		return lt_fail(error, "unknown --encoding '%s'; 'iconv -l' lists them", encoding);
	if (lt_input_starts(input, LT_UTF8_MARK)) {
		g_iconv_close(input->converter);
		return true;
	}
	input->encoding = g_strdup(encoding);
	input->unconverted = g_string_new(NULL);
	return true;
}

static bool peek(LtInput *input, GError **error)
{
	gssize got = read_unzipped(input, input->peeked, PEEK_BYTES, error);
	input->ahead = (struct lt_text){ input->peeked, (size_t)MAX(got, 0) };
	return got >= 0;
}

static bool check_format(const LtInput *input, GError **error)
{
	/* Left to itself, LibreOffice writes Latin-1. The numbers are a comma, a quote and UTF-8. */
	static const char by_office[] =
	    "soffice --headless --convert-to 'csv:Text - txt - csv (StarCalc):44,34,76' FILE";
	static const struct {
		const char *magic, *format, *conversion;
	} foreign[] = {
		{ "PK\x03\x04", "an Excel .xlsx workbook, or another zip file", by_office },
		{ "\xD0\xCF\x11\xE0", "an Excel .xls workbook", by_office },
		{ "PAR1", "a Parquet file", "duckdb -c \"COPY (FROM 'FILE') TO 'table.csv.gz'\"" },
		{ "\x28\xB5\x2F\xFD", "a Zstandard file", "zstd -d FILE" },
		{ "\xFD"
		  "7zXZ",
		    "an xz file", "xz -d FILE" },
		{ "BZh91AY", "a bzip2 file", "bzip2 -d FILE" },
		{ "\x1F\x8B", "gzipped twice", "gzip -dc FILE > table.csv.gz" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
		if (lt_input_starts(input, foreign[i].magic))
			return lt_fail(error, "%s: this is %s, not CSV, TSV or JSONL; convert it with: %s",
			    input->name, foreign[i].format, foreign[i].conversion);
	return true;
}

LtInput *lt_input_open(const struct lt_file *file, GError **error)
{
	g_autoptr(LtInput) input = g_new0(LtInput, 1);
	input->name = file->name;
	input->fd = lt_file_open(file, error);
	if (input->fd < 0 || !peek(input, error))
		return NULL;
	/* A roomy pipe saves most of the switches between us and its writer. This may well fail. */
	(void)fcntl(input->fd, F_SETPIPE_SZ, 1 << 20);
	if (lt_input_starts(input, "\x1F\x8B")) {
		input->inflater = lt_inflater_new();
		input->packed = g_malloc(PACKED_BYTES);
		input->unpacked =
		    (struct lt_text){ memcpy(input->packed, input->peeked, PEEK_BYTES), input->ahead.length };
		if (!peek(input, error))
			return NULL;
	}
	return check_format(input, error) ? g_steal_pointer(&input) : NULL;
}

void lt_input_free(LtInput *input)
{
	if (input->fd >= 0)
		close(input->fd);
	if (input->encoding) {
		g_iconv_close(input->converter);
		g_string_free(input->unconverted, TRUE);
	}
	lt_inflater_free(input->inflater);
	g_free(input->packed);
	g_free(input->encoding);
	g_free(input);
}

const char *lt_input_name(const LtInput *input)
{
	return input->name;
}

bool lt_input_starts(const LtInput *input, const char *prefix)
{
	return lt_text_starts(input->ahead, prefix);
}
