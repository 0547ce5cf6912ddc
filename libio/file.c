#include "libio/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_BYTES = 256 << 10 };

struct lt_file *lt_file_new(const char *path)
{
	struct lt_file *file = g_new(struct lt_file, 1);
	if (g_str_equal(path, "-"))
		*file = (struct lt_file){ g_strdup("standard input"), STDIN_FILENO,
			lseek(STDIN_FILENO, 0, SEEK_CUR) };
	else
		*file = (struct lt_file){ g_strdup(path), -1, -1 };
	return file;
}

void lt_file_free(struct lt_file *file)
{
	if (file->fd > STDIN_FILENO)
		close(file->fd);
	g_free(file->name);
	g_free(file);
}

int lt_file_open(const struct lt_file *file, GError **error)
{
	int fd = -1;
	if (file->fd < 0)
		fd = open(file->name, O_RDONLY | O_CLOEXEC);
	else if (file->start < 0 || lseek(file->fd, file->start, SEEK_SET) >= 0)
		fd = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		(void)lt_fail_errno(error, file->name);
	return fd;
}

static bool get_status(const struct lt_file *file, struct stat *status)
{
	return (file->fd < 0 ? stat(file->name, status) : fstat(file->fd, status)) == 0;
}

bool lt_file_can_reread(const struct lt_file *file)
{
	struct stat status;
	return get_status(file, &status) && S_ISREG(status.st_mode);
}

bool lt_file_is(const struct lt_file *file, const char *path)
{
	struct stat ours, theirs;
	return get_status(file, &ours) && S_ISREG(ours.st_mode) && stat(path, &theirs) == 0 &&
	    ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

static bool cannot_spool(const struct lt_file *file, GError **error)
{
	const char *cause = g_strerror(errno);
	return lt_fail(error, "%s: cannot keep a copy in %s: %s; set TMPDIR, or give a file", file->name,
	    g_get_tmp_dir(), cause);
}

static bool copy_to_spool(const struct lt_file *file, int from, int to, GError **error)
{
	g_autofree char *buffer = g_malloc(COPY_BYTES);
	gssize length;
	while ((length = lt_read_fully(from, buffer, COPY_BYTES)) > 0)
		if (!lt_write_fully(to, buffer, (size_t)length))
			return cannot_spool(file, error);
	return length == 0 || lt_fail_errno(error, file->name);
}

bool lt_file_spool(struct lt_file *file, GError **error)
{
	if (lt_file_can_reread(file))
		return true;
	int from = lt_file_open(file, error);
	if (from < 0)
		return false;
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "labeltest-XXXXXX", NULL);
	int to = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
	bool ok = to >= 0 || cannot_spool(file, error);
	if (ok) {
		unlink(path);
		ok = copy_to_spool(file, from, to, error);
		file->fd = to;
		file->start = 0;
	}
	close(from);
	return ok;
}

gssize lt_read_fully(int fd, char *to, size_t length)
{
	size_t done = 0;
	while (done < length) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, to + done, length - done));
		if (got <= 0)
			return got < 0 ? -1 : (gssize)done;
		done += (size_t)got;
	}
	return (gssize)done;
}

bool lt_write_fully(int fd, const char *from, size_t length)
{
	for (size_t done = 0; done < length;) {
		ssize_t put = TEMP_FAILURE_RETRY(write(fd, from + done, length - done));
		if (put < 0)
			return false;
		done += (size_t)put;
	}
	return true;
}
