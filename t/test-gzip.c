/* The engine of this build against zlib's own gzip framing, on synthetic bytes. */
#define ZLIB_CONST
#include <zlib.h>

#include "libio/input.h"
#include "libio/output.h"
#include "t/random.h"
#include "t/scratch.h"

enum { READ_AHEAD = 256 << 10, GZIP_WINDOW = MAX_WBITS + 16 };

static GString *random_bytes(GRand *random, size_t length, size_t alphabet)
{
	GString *bytes = g_string_new(NULL);
	while (bytes->len < length)
		g_string_append_c(bytes, (char)('a' + below(random, alphabet)));
	return bytes;
}

/* The member has the optional fields that gzip and bgzip write. */
static void append_member(GString *packed, struct lt_text text, int level)
{
	Bytef name[] = "predictions.csv", extra[] = { 'B', 'C', 2, 0, 0, 0 };
	gz_header header = { .name = name, .extra = extra, .extra_len = sizeof extra };
	z_stream stream = { .next_in = (const Bytef *)text.at, .avail_in = (uInt)text.length };
	g_assert_cmpint(
	    deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY), ==, Z_OK);
	g_assert_cmpint(deflateSetHeader(&stream, &header), ==, Z_OK);
	stream.avail_out = (uInt)deflateBound(&stream, text.length) + 64;
	stream.next_out = (Bytef *)lt_reserve(packed, stream.avail_out);
	g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
	lt_extend_to(packed, (char *)stream.next_out);
	deflateEnd(&stream);
}

/* NULL if the input is refused. */
static GString *unpack(struct lt_text packed, size_t step)
{
	g_autofree char *path = scratch_file("packed", packed);
	struct lt_file file = { path, -1, -1 };
	g_autoptr(GError) error = NULL;
	g_autoptr(LtInput) input = lt_input_open(&file, &error);
	g_autoptr(GString) text = g_string_new(NULL);
	while (input && lt_input_read(input, text, step, &error) > 0)
		;
	return error ? NULL : g_steal_pointer(&text);
}

static void assert_unpacks(const GString *packed, size_t step, const GString *want)
{
	g_autoptr(GString) got = unpack(lt_text_in(packed), step);
	g_assert_true(got && g_string_equal(got, want));
}

static void test_many_members(void)
{
	static const size_t lengths[] = { 0, 1, 15, 100, 3000, 70000 }, steps[] = { 7, 4096, 1 << 20 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) all = g_string_new(NULL), packed = g_string_new(NULL);
	while (packed->len < 4 * READ_AHEAD) {
		g_autoptr(GString) text = random_bytes(random, ONE_OF(random, lengths), 16);
		append_member(packed, lt_text_in(text), (int)below(random, 7));
		lt_append(all, lt_text_in(text));
	}
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
		assert_unpacks(packed, steps[i], all);
}

/* Each byte of a trailer, and of the next header, is in turn the last of a read from the file. */
static void test_member_ends_at_a_read(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) all = random_bytes(random, READ_AHEAD + 1000, 26);
	for (size_t first = READ_AHEAD - 150; first < READ_AHEAD; first++) {
		g_autoptr(GString) packed = g_string_new(NULL);
		append_member(packed, (struct lt_text){ all->str, first }, Z_NO_COMPRESSION);
		append_member(packed, lt_text_after(lt_text_in(all), first), Z_BEST_SPEED);
		assert_unpacks(packed, 65536, all);
	}
}

static void test_every_cut_and_flipped_bit(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) text = random_bytes(random, 400, 8), packed = g_string_new(NULL);
	append_member(packed, (struct lt_text){ text->str, 200 }, Z_DEFAULT_COMPRESSION);
	size_t joint = packed->len;
	append_member(packed, lt_text_after(lt_text_in(text), 200), Z_DEFAULT_COMPRESSION);
	for (size_t at = 2; at < packed->len; at++) {
		g_autoptr(GString) cut = unpack((struct lt_text){ packed->str, at }, 64);
		g_assert_true((cut != NULL) == (at == joint));
		for (int bit = 0; bit < 8; bit++) {
			char sound = packed->str[at];
			packed->str[at] = (char)(sound ^ (1 << bit));
			/* A header's name and time are under no checksum. */
			g_autoptr(GString) flipped = unpack(lt_text_in(packed), 64);
			g_assert_true(!flipped || (g_string_equal(flipped, text) && at < packed->len - 8));
			packed->str[at] = sound;
		}
	}
}

static void test_zlib_reads_our_output(void)
{
	static const size_t lengths[] = { 0, 1, 9, 1000, 65535, 65536, 200000 }, alphabets[] = { 1, 4, 256 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree char *path = scratch_path("out.gz");
	for (size_t round = 0; round < 40; round++) {
		g_autoptr(LtOutput) output = lt_output_open(path, NULL);
		g_autoptr(GString) all = g_string_new(NULL);
		for (size_t piece = 0; piece < round % 5; piece++) {
			size_t length = ONE_OF(random, lengths);
			g_autoptr(GString) text = random_bytes(random, length, ONE_OF(random, alphabets));
			g_assert_true(lt_output_write(output, lt_text_in(text), NULL));
			lt_append(all, lt_text_in(text));
		}
		g_assert_true(lt_output_commit(output, NULL));

		g_autoptr(GString) packed = contents_of(path);
		g_autofree Bytef *read = g_malloc(all->len + 1);
		z_stream stream = { .next_in = (Bytef *)packed->str,
			.avail_in = (uInt)packed->len,
			.next_out = read,
			.avail_out = (uInt)all->len + 1 };
		g_assert_cmpint(inflateInit2(&stream, GZIP_WINDOW), ==, Z_OK);
		g_assert_cmpint(inflate(&stream, Z_FINISH), ==, Z_STREAM_END);
		g_assert_cmpuint(stream.avail_in, ==, 0);
		g_assert_true(
		    lt_text_equal((struct lt_text){ (char *)read, stream.total_out }, lt_text_in(all)));
		inflateEnd(&stream);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/gzip/read/many-members", test_many_members);
	g_test_add_func("/gzip/read/member-ends-at-a-read", test_member_ends_at_a_read);
	g_test_add_func("/gzip/read/every-cut-and-flipped-bit", test_every_cut_and_flipped_bit);
	g_test_add_func("/gzip/write/zlib-reads-it", test_zlib_reads_our_output);
	return run_in_scratch_folder();
}
