#include "binary/search/tarball.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/library.h"
#include "format/decompress.h"

/* Filters are named one by one, since "all" includes some that start other programs. */
/* clang-format off */
#define FUNCTIONS(F)                                                                  \
	F(archive_read_new) F(archive_read_free) F(archive_read_open_fd)              \
	F(archive_read_support_format_tar) F(archive_read_support_filter_bzip2)       \
	F(archive_read_support_filter_gzip) F(archive_read_support_filter_xz)         \
	F(archive_read_support_filter_zstd) F(archive_read_support_filter_lz4)        \
	F(archive_read_support_filter_lzip) F(archive_read_support_filter_lzma)       \
	F(archive_read_support_filter_compress) F(archive_read_next_header)           \
	F(archive_read_data) F(archive_error_string) F(archive_filter_bytes)          \
	F(archive_entry_pathname) F(archive_entry_filetype) F(archive_entry_size) \
	F(archive_read_set_callback_data)
/* clang-format on */

struct tarball {
	struct {
		FUNCTIONS(LIBRARY_POINTER)
	} call;
	struct archive *reader;
	int fd;
	u64 limit, announced; /* the sizes of sparse files count in full */
	u8 buffer[KIB(64)];
};

static struct error *failure_of(const struct tarball *tarball)
{
	const char *cause = tarball->call.archive_error_string(tarball->reader);

	/* libarchive does not always admit it. */
	TRY_ALLOC(errno != ENOMEM);
	return error_new(ERROR_DAMAGED, "%s", cause ? cause : "damaged");
}

static struct error *start(struct tarball *tarball, const char *path)
{
	struct stat status;

	tarball->fd = file_open_regular(path, 0, &status);
	if (tarball->fd < 0)
		return error_from_errno("cannot open it");
	tarball->limit = inflation_limit((u64)status.st_size);
	TRY(library_load("libarchive.so.13", "libarchive13", LIBRARY_NAMES(FUNCTIONS),
			 &tarball->call));
	errno = 0;
	TRY_ALLOC(tarball->reader = tarball->call.archive_read_new());
	tarball->call.archive_read_support_format_tar(tarball->reader);
	tarball->call.archive_read_support_filter_bzip2(tarball->reader);
	tarball->call.archive_read_support_filter_gzip(tarball->reader);
	tarball->call.archive_read_support_filter_xz(tarball->reader);
	tarball->call.archive_read_support_filter_zstd(tarball->reader);
	tarball->call.archive_read_support_filter_lz4(tarball->reader);
	tarball->call.archive_read_support_filter_lzip(tarball->reader);
	tarball->call.archive_read_support_filter_lzma(tarball->reader);
	tarball->call.archive_read_support_filter_compress(tarball->reader);
	/* Opening would make room for this itself, and crash if there is none. */
	tarball->call.archive_read_set_callback_data(tarball->reader, NULL);
	TRY_ALLOC(errno != ENOMEM);
	if (tarball->call.archive_read_open_fd(tarball->reader, tarball->fd, KIB(64)) != ARCHIVE_OK)
		return error_prefix(failure_of(tarball), "not a folder, an ELF file or a tarball");
	return NULL;
}

struct error *tarball_open(const char *path, struct tarball **result)
{
	struct tarball *tarball = calloc(1, sizeof(*tarball));

	TRY_ALLOC(tarball);

	struct error *error = start(tarball, path);

	if (error)
		tarball_close(tarball);
	else
		*result = tarball;
	return error;
}

void tarball_close(struct tarball *tarball)
{
	if (!tarball)
		return;
	if (tarball->reader)
		tarball->call.archive_read_free(tarball->reader);
	if (tarball->fd >= 0)
		close(tarball->fd);
	free(tarball);
}

struct error *tarball_next(struct tarball *tarball, const char **name)
{
	for (*name = NULL; !*name;) {
		struct archive_entry *entry;
		int status = tarball->call.archive_read_next_header(tarball->reader, &entry);

		if (status == ARCHIVE_EOF)
			break;
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return failure_of(tarball);

		u64 inflated = (u64)tarball->call.archive_filter_bytes(tarball->reader, 0);

		tarball->announced = add_saturating(tarball->announced,
						    (u64)tarball->call.archive_entry_size(entry));
		if (MAX(tarball->announced, inflated) > tarball->limit)
			return error_new(ERROR_DAMAGED,
					 "it would inflate past its limit of %" PRIu64 " MiB",
					 tarball->limit / MIB(1));
		if (tarball->call.archive_entry_filetype(entry) == AE_IFREG)
			*name = tarball->call.archive_entry_pathname(entry);
	}
	return NULL;
}

struct error *tarball_read(struct tarball *tarball, struct bytes *piece)
{
	ssize_t got = tarball->call.archive_read_data(tarball->reader, tarball->buffer,
						      sizeof(tarball->buffer));

	*piece = (struct bytes){tarball->buffer, got < 0 ? 0 : (size_t)got};
	return got < 0 ? failure_of(tarball) : NULL;
}
