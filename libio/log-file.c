#include "libio/log-file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libio/file.h"

/* flock(2) has only one lock for a file. These belong to the descriptor as its do, but are on a byte each. */
enum lock { WRITER_BYTE, CHANGE_BYTE };

static bool set_lock(const struct lt_log_file *file, enum lock byte, short type)
{
	struct flock lock = { .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1 };
	return TEMP_FAILURE_RETRY(fcntl(file->fd, F_OFD_SETLKW, &lock)) == 0;
}

static bool cannot_lock(const struct lt_log_file *file, GError **error)
{
	return lt_fail(error, "%s: cannot lock the log: %s", file->path, g_strerror(errno));
}

/* -1 if the path no longer leads to the open file. */
static off_t size_in_place(const struct lt_log_file *file)
{
	struct stat ours, named;
	bool same = fstat(file->fd, &ours) == 0 && stat(file->path, &named) == 0 &&
	    ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
	return same ? ours.st_size : -1;
}

/* If standard output or error was closed, the log would get its number, and all that is said there. */
static int open_clear_of_streams(const char *path, int flags)
{
	int fd = open(path, flags, DEFFILEMODE);
	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

static bool open_and_lock(struct lt_log_file *file, bool create, GError **error)
{
	/* Without O_NONBLOCK, a named pipe would hang before it could be refused. */
	int flags = (file->writing ? O_RDWR | O_APPEND : O_RDONLY) | O_NONBLOCK | O_CLOEXEC;
	file->fd = open_clear_of_streams(file->path, flags);
	file->created = file->fd < 0 && errno == ENOENT && create;
	if (file->created)
		file->fd = open_clear_of_streams(file->path, flags | O_CREAT);
	if (file->fd < 0)
		return (errno == ENOENT && !create) || lt_fail_errno(error, file->path);
	struct stat status;
	if (fstat(file->fd, &status) != 0)
		return lt_fail_errno(error, file->path);
	if (!S_ISREG(status.st_mode))
		return lt_fail(error, "%s: this is not a log of looks: it is not a plain file", file->path);
	return (file->writing ? set_lock(file, WRITER_BYTE, F_WRLCK)
	                      : set_lock(file, CHANGE_BYTE, F_RDLCK)) ||
	    cannot_lock(file, error);
}

bool lt_log_file_open(struct lt_log_file *file, bool create, GError **error)
{
	while (open_and_lock(file, create, error)) {
		if (file->fd < 0 || (file->size = size_in_place(file)) >= 0)
			return true;
		/* The writer that we waited for has removed its empty file. */
		close(g_steal_fd(&file->fd));
	}
	return false;
}

void lt_log_file_close(struct lt_log_file *file)
{
	if (file->fd < 0)
		return;
	if (file->created && set_lock(file, CHANGE_BYTE, F_WRLCK) && size_in_place(file) == 0 &&
	    !g_file_test(file->path, G_FILE_TEST_IS_SYMLINK))
		(void)unlink(file->path);
	close(g_steal_fd(&file->fd));
}

bool lt_log_file_begin_change(const struct lt_log_file *file, GError **error)
{
	if (size_in_place(file) != file->size)
		return lt_fail(
		    error, "%s: the log was changed while it was open; run this again", file->path);
	return set_lock(file, CHANGE_BYTE, F_WRLCK) || cannot_lock(file, error);
}

void lt_log_file_release(const struct lt_log_file *file)
{
	if (file->fd >= 0)
		(void)set_lock(file, CHANGE_BYTE, F_UNLCK);
}

bool lt_log_file_append(struct lt_log_file *file, struct lt_text text, GError **error)
{
	if (lt_write_fully(file->fd, text.at, text.length) && fsync(file->fd) == 0) {
		file->size += (off_t)text.length;
		return true;
	}
	(void)lt_fail_errno(error, file->path);
	/* If this fails too, the next opening finds a half-written line. */
	(void)lt_log_file_shorten(file, 0, NULL);
	return false;
}

bool lt_log_file_shorten(struct lt_log_file *file, size_t by, GError **error)
{
	file->size -= (off_t)by;
	return (ftruncate(file->fd, file->size) == 0 && fsync(file->fd) == 0) ||
	    lt_fail_errno(error, file->path);
}
