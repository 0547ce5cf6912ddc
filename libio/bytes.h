/* Looking at many bytes at once. Nothing here reads past the end that it is given. */
#ifndef LT_BYTES_H
#define LT_BYTES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* For a loop over a whole block: it is also compiled for AVX2, and the loader picks what the processor can
 * run. ThreadSanitizer is not yet ready when it does. */
#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __SANITIZE_THREAD__
#define LT_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define LT_WIDEST_VECTORS
#endif

/* For the steps of a row, which are too short to be worth a call. */
#define LT_INLINE static inline __attribute__((always_inline))
#define LT_FLATTEN __attribute__((flatten))

enum { LT_VECTOR = 16, LT_WINDOW = 64 };
typedef char lt_vector __attribute__((vector_size(LT_VECTOR)));

#define LT_EACH_BYTE(byte) (0x0101010101010101 * (uint64_t)(byte))

/* Eight bytes, with the first the lowest. */
LT_INLINE uint64_t lt_word_at(const char *at)
{
	uint64_t word;
	memcpy(&word, at, sizeof word);
	return GUINT64_FROM_LE(word);
}

/* Likewise for one to eight, with zeros after them. */
LT_INLINE uint64_t lt_short_word_at(const char *at, size_t length)
{
	const unsigned char *bytes = (const unsigned char *)at;
	if (length < 4)
		return bytes[0] | (uint64_t)bytes[length / 2] << 8 * (length / 2) |
		    (uint64_t)bytes[length - 1] << 8 * (length - 1);
	uint32_t first, last;
	memcpy(&first, at, sizeof first);
	memcpy(&last, at + length - sizeof last, sizeof last);
	return GUINT32_FROM_LE(first) | (uint64_t)GUINT32_FROM_LE(last) << 8 * (length - sizeof last);
}

/* Three bytes to look for, which need not differ. */
struct lt_sought {
	lt_vector first, second, third;
};

LT_INLINE struct lt_sought lt_seek(char first, char second, char third)
{
	const lt_vector zeros = { 0 };
	return (struct lt_sought){ zeros + first, zeros + second, zeros + third };
}

LT_INLINE struct lt_sought lt_seek_one(char byte)
{
	return lt_seek(byte, byte, byte);
}

LT_INLINE lt_vector lt_vector_at(const char *at)
{
	lt_vector bytes;
	memcpy(&bytes, at, sizeof bytes);
	return bytes;
}

/* A bit for each byte of a comparison that is true. */
LT_INLINE uint64_t lt_marks_of(lt_vector found)
{
#ifdef __SSE2__
	return (uint32_t)_mm_movemask_epi8((__m128i)found);
#else
	/* Each byte keeps a bit of its own, and the product adds them up in the highest. */
	const uint64_t own_bits = 0x8040201008040201;
	return (lt_word_at((char *)&found) & own_bits) * LT_EACH_BYTE(1) >> 56 |
	    (lt_word_at((char *)&found + 8) & own_bits) * LT_EACH_BYTE(1) >> 56 << 8;
#endif
}

/* A bit for each of the next LT_VECTOR bytes that is sought. */
LT_INLINE uint64_t lt_vector_marks(const char *at, const struct lt_sought *sought)
{
	lt_vector bytes = lt_vector_at(at);
	return lt_marks_of(
	    (lt_vector)((bytes == sought->first) | (bytes == sought->second) | (bytes == sought->third)));
}

/* The next LT_WINDOW bytes: where they lie, or if there are fewer, in `padded` with NULs after them. */
LT_INLINE const char *lt_window_at(const char *at, const char *end, char padded[static LT_WINDOW])
{
	return G_LIKELY(end - at >= LT_WINDOW) ? at
	                                       : memcpy(memset(padded, 0, LT_WINDOW), at, (size_t)(end - at));
}

LT_INLINE uint64_t lt_window_marks(const char *window, const struct lt_sought *sought)
{
	uint64_t marks = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < LT_WINDOW; i += LT_VECTOR)
		marks |= lt_vector_marks(window + i, sought) << i;
	return marks;
}

/* A bit for each byte that is a quote, a control character or `special`. */
LT_INLINE uint64_t lt_unplain_marks(lt_vector bytes, char special)
{
	return lt_marks_of((lt_vector)((bytes == '"') | ((bytes & '\xE0') == 0) | (bytes == special)));
}

/* Copies bytes unless one of them is such a byte. If so it gives false, and may have copied some. */
LT_INLINE bool lt_copy_if_plain(char *to, const char *from, size_t length, char special)
{
	typedef uint32_t quarters __attribute__((vector_size(LT_VECTOR)));
	if (length < 4) {
		if (length == 0)
			return true;
		const char first = from[0], middle = from[length / 2], last = from[length - 1];
		to[0] = first, to[length / 2] = middle, to[length - 1] = last;
		uint32_t all = (uint8_t)first * 0x01010000U | (uint8_t)middle * 0x100U | (uint8_t)last;
		return !lt_unplain_marks((lt_vector)(quarters){ all, all, all, all }, special);
	}
	if (length <= LT_VECTOR) {
		/* Four pieces that overlap cover any of these lengths, with no branch to guess. */
		const size_t step = length / 8 * 4, places[4] = { 0, step, length - 4 - step, length - 4 };
		uint32_t pieces[4];
#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++)
			memcpy(&pieces[i], from + places[i], 4);
#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++)
			memcpy(to + places[i], &pieces[i], 4);
		return !lt_unplain_marks(
		    (lt_vector)(quarters){ pieces[0], pieces[1], pieces[2], pieces[3] }, special);
	}
	for (size_t done = 0; done < length; done += LT_VECTOR) {
		size_t at = MIN(done, length - LT_VECTOR);
		lt_vector bytes = lt_vector_at(from + at);
		if (lt_unplain_marks(bytes, special))
			return false;
		memcpy(to + at, &bytes, LT_VECTOR);
	}
	return true;
}

/* As memcmp(...) == 0, without its call. */
LT_INLINE bool lt_same_bytes(const char *a, const char *b, size_t length)
{
	if (length <= 8)
		return length == 0 || lt_short_word_at(a, length) == lt_short_word_at(b, length);
	for (size_t i = 0; i + 8 < length; i += 8)
		if (lt_word_at(a + i) != lt_word_at(b + i))
			return false;
	return lt_word_at(a + length - 8) == lt_word_at(b + length - 8);
}

#endif
