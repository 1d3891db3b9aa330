/* Recorded paths are untrusted: each step is taken from an open folder, and follows no link. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "binary/search/places.h"
#include "files/pack.h"
#include "format/packed/archive.h"

#define DRAFT_NAME ".anyperf-draft"

/* Takes out "." and "..", as if no folder were a link. Neither can lead above the root. */
static void put_inside(struct text *out, const char *path)
{
	for (size_t size; *(path += strspn(path, "/")); path += size) {
		size = strcspn(path, "/");
		if (size == 2 && strncmp(path, "..", 2) == 0) {
			const char *slash = memrchr(text_string(out), '/', out->length);

			out->length = slash ? (size_t)(slash - out->data) : 0;
		} else if (size != 1 || *path != '.') {
			text_put(out, out->length ? "/" : "");
			text_add(out, path, size);
		}
	}
}

static void put_by_id(struct text *out, const char *root, const struct build_id *id,
		      const char *end)
{
	put_path_by_build_id(out, root, id);
	text_put(out, end);
}

/* A dwz or .dwo file has a path of its own. */
static bool belongs_to_a_program(const struct packed_file *file)
{
	return file->entry.kind == PACKED_DEBUG &&
	       archive_find(file->archive, &(struct packed_entry){PACKED_ELF, file->entry.path},
			    NULL);
}

/* Where perf looks for the debug file of a program that has no build id. */
static void put_by_program(struct text *out, const char *program)
{
	struct text inside = {0};

	put_inside(&inside, program);
	text_printf(out, "usr/lib/debug/%s.debug", text_string(&inside));
	out->failed |= inside.failed;
	text_free(&inside);
}

/* `attempt` 1 is for the second of two files that were recorded under one path. */
static void choose_path(struct text *out, const struct packed_file *file, unsigned attempt)
{
	const struct packed_entry *entry = &file->entry;
	bool has_id = entry->id.size > sizeof(u64);

	out->length = 0;
	if (entry->kind == PACKED_KALLSYMS && !attempt)
		text_put(out, "kallsyms");
	else if (entry->kind == PACKED_DEBUG && has_id)
		put_by_id(out, "usr/lib/debug", &entry->id, ".debug");
	else if (!attempt && belongs_to_a_program(file))
		put_by_program(out, entry->path);
	else if (entry->kind == PACKED_ELF && has_id && (attempt || *entry->path == '['))
		put_by_id(out, ".debug", &entry->id,
			  strncmp(entry->path, "[vdso", 5) == 0 ? "/vdso" : "/elf");
	else if (!attempt)
		put_inside(out, entry->path);
	if (!out->length)
		put_inside(out, entry->member);
}

/* Makes the folders on the way, and moves `*path` on to the file's name. */
static int open_folder_of(int root, char **path)
{
	int folder = dup(root);

	for (char *slash; folder >= 0 && (slash = strchr(*path, '/')); *path = slash + 1) {
		int outer = folder;

		*slash = 0;
		folder = mkdirat(outer, *path, 0700) == 0 || errno == EEXIST
				 ? openat(outer, *path,
					  O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
				 : -1;
		*slash = '/';
		close(outer);
	}
	return folder;
}

static bool holds(int folder, const char *name, struct bytes content)
{
	int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct bytes mapped = {0};
	struct stat status;
	bool same = fd >= 0 && fstat(fd, &status) == 0 && (u64)status.st_size == content.size &&
		    file_map(fd, 0, content.size, &mapped) && bytes_equal(mapped, content);

	file_unmap(mapped);
	if (fd >= 0)
		close(fd);
	errno = EEXIST;
	return same;
}

/* What is there already is the user's, and stays. */
static bool write_in(int folder, const char *name, struct bytes content)
{
	struct stat status;

	if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
		errno = EEXIST;
		return S_ISREG(status.st_mode) && holds(folder, name, content);
	}
	unlinkat(folder, DRAFT_NAME, 0);

	int fd = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	bool written = fd >= 0 && file_write(fd, content.data, content.size);

	if (fd >= 0 && close(fd) == 0 && written && renameat(folder, DRAFT_NAME, folder, name) == 0)
		return true;

	int problem = errno;

	unlinkat(folder, DRAFT_NAME, 0);
	errno = problem;
	return false;
}

static bool write_file(int root, struct text *path, struct bytes content)
{
	char *name = (char *)text_string(path);
	int folder = or_no_memory(!path->failed) ? open_folder_of(root, &name) : -1;
	bool written = folder >= 0 && write_in(folder, name, content);
	int problem = errno;

	if (folder >= 0)
		close(folder);
	errno = problem;
	return written;
}

static bool is_in_the_way(int problem)
{
	return problem == EEXIST || problem == ENOTDIR || problem == ELOOP ||
	       problem == ENAMETOOLONG;
}

static struct error *unpack_file(int root, const struct packed_file *file, struct text *path,
				 struct text *summary, struct notes *notes)
{
	struct bytes content;

	if (!packed_file_content(file, &content))
		return errno == EBADMSG ? NULL
					: error_from_errno("cannot read %s", file->entry.member);
	for (unsigned attempt = 0;; attempt++) {
		choose_path(path, file, attempt);
		if (write_file(root, path, content))
			break;
		if (attempt || !is_in_the_way(errno))
			return error_from_errno("cannot write %s", text_string(path));
		notes_add(notes, "something else is at %s, and stays", text_string(path));
	}
	text_escaped_string(summary, text_string(path));
	text_char(summary, '\n');
	return NULL;
}

struct error *unpack_write(const struct recording *recording, const char *folder,
			   struct text *summary, struct notes *notes)
{
	if (!recording->archive || archive_is_too_new(recording->archive))
		return error_new(ERROR_FAILED, "%s: it holds no packed files that can be read",
				 recording_label(recording));

	int root = mkdir(folder, 0700) == 0 || errno == EEXIST
			   ? open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC)
			   : -1;
	struct error *error = NULL;
	struct text path = {0};

	if (root < 0)
		return error_from_errno("cannot write into %s", folder);
	VECTOR_EACH(archive_files(recording->archive), file)
		if (!error)
			error = unpack_file(root, file, &path, summary, notes);
	text_free(&path);
	close(root);
	return error ? error_prefix(error, "%s", folder) : NULL;
}
