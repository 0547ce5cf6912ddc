/* A file is written without a name where the file system can do that, so that not even kill -9 leaves
 * a part behind. It is synced, given a temporary name, and renamed over the old one.
 * The gzip framing is that of RFC 1952, with no time stamp. */
#include "libio/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "libio/file.h"
#include "libio/gzip.h"

enum { COMPARE_BYTES = 256 << 10, WRITEBACK_BYTES = 4 << 20, MAX_LINKS = 40 };

struct lt_output {
	char *name;
	char *target;    /* the path to replace; NULL if we write in place, to a pipe or a device */
	char *temporary; /* NULL while the file has no name */
	int fd;
	bool gzipped;
	uint32_t checksum;
	uint64_t text_bytes;
	off_t written, written_back;
};

static bool has_ending(const char *path, size_t length, const char *ending)
{
	size_t size = strlen(ending);
	return length > size && path[length - size - 1] == '.' &&
	    g_ascii_strncasecmp(path + length - size, ending, size) == 0;
}

bool lt_path_ends(const char *path, const char *ending)
{
	size_t length = path ? strlen(path) : 0;
	return has_ending(path, length, ending) ||
	    (has_ending(path, length, "gz") && has_ending(path, length - 3, ending));
}

static char *temporary_name(const LtOutput *output)
{
	g_autofree char *folder = g_path_get_dirname(output->target);
	return g_strdup_printf("%s/.labeltest-%08x%08x", folder, g_random_int(), g_random_int());
}

/* A symbolic link stays, and the file that it leads to is replaced, or made. */
static char *follow_links(const char *path)
{
	char *target = g_strdup(path), *link;
	for (size_t links = 0; links < MAX_LINKS && (link = g_file_read_link(target, NULL)); links++) {
		g_autofree char *folder = g_path_get_dirname(target);
		g_free(target);
		target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
		g_free(link);
	}
	return target;
}

static void open_beside(LtOutput *output, const char *path, const struct stat *old)
{
	output->target = follow_links(path);
	g_autofree char *folder = g_path_get_dirname(output->target);
	mode_t mode = old ? old->st_mode & ACCESSPERMS : DEFFILEMODE;
	if (access("/proc/self/fd", X_OK) == 0)
		output->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
	if (output->fd < 0) {
		output->temporary = temporary_name(output);
		output->fd = open(output->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
	}
	if (output->fd >= 0 && old)
		(void)fchmod(output->fd, mode);
}

LtOutput *lt_output_open(const char *path, GError **error)
{
	g_autoptr(LtOutput) output = g_new0(LtOutput, 1);
	bool standard = !path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
	output->name = g_strdup(standard ? "standard output" : path);
	output->gzipped = lt_path_ends(path, "gz");
	output->fd = -1;
	struct stat old;
	bool exists = !standard && stat(path, &old) == 0;
	if (standard)
		output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	else if (exists && !S_ISREG(old.st_mode))
		output->fd = open(path, O_WRONLY | O_CLOEXEC);
	else if (exists || errno == ENOENT)
		open_beside(output, path, exists ? &old : NULL);
	if (output->fd < 0) {
		(void)lt_fail_errno(error, output->name);
		return NULL;
	}
	return g_steal_pointer(&output);
}

static bool put_bytes(LtOutput *output, const char *bytes, size_t length, GError **error)
{
	if (!lt_write_fully(output->fd, bytes, length))
		return lt_fail_errno(error, output->name);
	output->written += (off_t)length;
	/* The disk works alongside us, which leaves little for the final sync. */
	if (output->target && output->written - output->written_back >= WRITEBACK_BYTES) {
		(void)sync_file_range(output->fd, output->written_back, 0, SYNC_FILE_RANGE_WRITE);
		output->written_back = output->written;
	}
	return true;
}

static bool put_gzipped(LtOutput *output, const char *bytes, size_t length, GError **error)
{
	static const char header[10] = { 0x1F, (char)0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3 };
	return (output->written > 0 || put_bytes(output, header, sizeof header, error)) &&
	    put_bytes(output, bytes, length, error);
}

void lt_output_pack(const LtOutput *output, struct lt_piece *piece)
{
	if (output->gzipped && piece->text.length > 0)
		piece->checksum = lt_deflate_piece(piece->text, piece->packed);
}

bool lt_output_put(LtOutput *output, const struct lt_piece *piece, GError **error)
{
	if (!output->gzipped || piece->text.length == 0)
		return put_bytes(output, piece->text.at, piece->text.length, error);
	output->checksum =
	    (uint32_t)crc32_combine(output->checksum, piece->checksum, (z_off_t)piece->text.length);
	output->text_bytes += piece->text.length;
	return put_gzipped(output, piece->packed->str, piece->packed->len, error);
}

bool lt_output_write(LtOutput *output, struct lt_text text, GError **error)
{
	g_autoptr(GString) packed = g_string_new(NULL);
	struct lt_piece piece = { text, packed, 0 };
	lt_output_pack(output, &piece);
	return lt_output_put(output, &piece, error);
}

static bool end_gzip(LtOutput *output, GError **error)
{
	static const char last_block[2] = { 3, 0 };
	const uint32_t trailer[2] = { GUINT32_TO_LE(output->checksum),
		GUINT32_TO_LE((uint32_t)output->text_bytes) };
	return put_gzipped(output, last_block, sizeof last_block, error) &&
	    put_bytes(output, (const char *)trailer, sizeof trailer, error);
}

static bool target_is_the_same(const LtOutput *output)
{
	int old = open(output->target, O_RDONLY | O_CLOEXEC);
	if (old < 0)
		return false;
	g_autofree char *ours = g_malloc(COMPARE_BYTES), *theirs = g_malloc(COMPARE_BYTES);
	bool same = lseek(old, 0, SEEK_END) == output->written;
	for (off_t at = 0; same && at < output->written; at += COMPARE_BYTES) {
		ssize_t length = MIN(COMPARE_BYTES, output->written - at);
		same = pread(output->fd, ours, (size_t)length, at) == length &&
		    pread(old, theirs, (size_t)length, at) == length &&
		    memcmp(ours, theirs, (size_t)length) == 0;
	}
	close(old);
	return same;
}

static bool replace_target(LtOutput *output)
{
	if (fsync(output->fd) != 0)
		return false;
	if (!output->temporary) {
		g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", output->fd);
		output->temporary = temporary_name(output);
		if (linkat(AT_FDCWD, nameless, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0)
			return false;
	}
	if (rename(output->temporary, output->target) != 0)
		return false;
	g_clear_pointer(&output->temporary, g_free);
	return true;
}

bool lt_output_commit(LtOutput *output, GError **error)
{
	if (output->gzipped && !end_gzip(output, error))
		return false;
	if (output->target)
		return target_is_the_same(output) || replace_target(output) ||
		    lt_fail_errno(error, output->name);
	return close(g_steal_fd(&output->fd)) == 0 || lt_fail_errno(error, output->name);
}

bool lt_output_can_restart(const LtOutput *output)
{
	return output->target != NULL;
}

bool lt_output_restart(LtOutput *output, GError **error)
{
	output->checksum = 0;
	output->text_bytes = 0;
	output->written = output->written_back = 0;
	return (ftruncate(output->fd, 0) == 0 && lseek(output->fd, 0, SEEK_SET) == 0) ||
	    lt_fail_errno(error, output->name);
}

bool lt_output_is_terminal(const LtOutput *output)
{
	return isatty(output->fd);
}

void lt_output_free(LtOutput *output)
{
	if (output->fd >= 0)
		close(output->fd);
	if (output->temporary)
		unlink(output->temporary);
	g_free(output->temporary);
	g_free(output->target);
	g_free(output->name);
	g_free(output);
}
