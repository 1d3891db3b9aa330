#include "binary/source_text.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/dwarf/lines.h"
#include "binary/search/findings.h"
#include "binary/search/search.h"
#include "binary/source.h"

/* From libiberty, whose md5.h is not installed with it. */
void *md5_buffer(const char *buffer, size_t size, void *digest);

static bool is_named_like_source(const char *path)
{
	static const char endings[] =
		" c h cc hh cp cpp hpp cxx hxx c++ h++ tcc ipp inl inc def cu cuh m "
		"mm s asm rs go d zig swift f for f77 f90 f95 f03 adb ads pas pp ml "
		"hs nim odin y l pyx ";
	const char *dot = strrchr(basename(path), '.');
	char wanted[16];

	/* The headers of the C++ library have no ending. */
	if (!dot)
		return strstr(path, "/include/c++/");
	return snprintf(wanted, sizeof(wanted), " %s ", dot + 1) < (int)sizeof(wanted) &&
	       strcasestr(endings, wanted);
}

static bool read_source(const char *root, const char *path, struct text *content, u64 *changed)
{
	struct text joined = {0};
	struct stat status;
	size_t start = content->length;

	text_printf(&joined, "%s%s%s", root, *root ? "/" : "", path);

	char *real = realpath(text_string(&joined), NULL);
	int fd = real && is_named_like_source(real) ? file_open_regular(real, 0, &status) : -1;
	bool read = fd >= 0 && (u64)status.st_size <= SOURCE_FILE_LIMIT &&
		    file_read_all(fd, content) &&
		    !memchr(content->data + start, 0, content->length - start);

	if (fd >= 0)
		close(fd);
	if (read)
		*changed = nanoseconds_of(status.st_mtim);
	else
		content->length = start;
	content->failed |= joined.failed || (!real && errno == ENOMEM);
	free(real);
	text_free(&joined);
	return read;
}

static bool read_served_source(struct binary *binary, const char *path, struct text *content)
{
	struct servers *servers = &binary->state->binaries->store->files.servers;
	struct text copy = {0};

	if (!servers->are_named || *path != '/' || !is_named_like_source(path))
		return false;

	struct build_id id = binary_findings(binary).build_id;
	bool read = servers_fetch(servers, SERVED_SOURCE, &id, path, &copy) &&
		    read_source("", text_string(&copy), content, &(u64){0});

	content->failed |= copy.failed;
	text_free(&copy);
	return read;
}

static bool read_moved_source(struct source_map map, const char *path, struct text *content,
			      u64 *changed)
{
	for (size_t i = 0; i < map.count; i++) {
		const char *rule = map.rules[i], *new = strchr(rule, '=') + 1;
		size_t length = (size_t)(new - 1 - rule);

		while (length && rule[length - 1] == '/')
			length--;
		if (strncmp(path, rule, length) == 0 && (!length || path[length] == '/') &&
		    read_source(*new ? new : ".", path + length, content, changed))
			return true;
	}
	return false;
}

/* GNU as stores a checksum as one number, in the target's byte order. */
static bool has_checksum(struct bytes text, const u8 *checksum)
{
	_Alignas(u64) u8 digest[MD5_SIZE];
	bool is_reversed = true;

	md5_buffer(text.size ? (const char *)text.data : "", text.size, digest);
	for (size_t i = 0; i < MD5_SIZE; i++)
		is_reversed &= digest[i] == checksum[MD5_SIZE - 1 - i];
	return is_reversed || memcmp(digest, checksum, MD5_SIZE) == 0;
}

/* A binary that has no time of its own is older than the recording. */
static bool is_newer_than(struct binary *binary, u64 changed)
{
	struct symbol_source unused;
	const struct image *image = search_debug_image(binary, &unused);
	const char *path = image && !image->is_packed && !image->is_from_tarball
				   ? image->path
				   : binary->state->binaries->recording->path;
	struct stat status;

	return stat(path, &status) == 0 && changed > nanoseconds_of(status.st_mtim);
}

static enum source_state read_any_source(struct binary *binary, const char *path,
					 struct source_map map, struct text *content, u64 *changed)
{
	const struct binaries *binaries = binary->state->binaries;
	const char *symfs = binaries->store->options.symfs;
	const struct packed_file *packed = archive_find(
		binaries->recording->archive, &(struct packed_entry){PACKED_SOURCE, path}, NULL);
	struct bytes text;

	if (read_moved_source(map, path, content, changed))
		return SOURCE_FITS;
	if (packed && packed_file_content(packed, &text)) {
		text_add(content, text.data, text.size);
		return packed->entry.verified ? SOURCE_FITS : SOURCE_DOUBTED;
	}
	content->failed |= packed && errno == ENOMEM;
	if ((symfs && read_source(symfs, path, content, changed)) ||
	    read_source("", path, content, changed) || read_served_source(binary, path, content))
		return SOURCE_FITS;
	return SOURCE_MISSING;
}

enum source_state binary_source_text(struct binary *binary, const struct name *path,
				     struct source_map map, struct text *content)
{
	const u8 *checksum = binary_source_checksum(binary, path);
	u64 changed = 0;
	enum source_state state = read_any_source(binary, path->raw, map, content, &changed);

	if (state == SOURCE_MISSING)
		return state;
	if (checksum)
		return has_checksum(text_bytes(content), checksum) ? SOURCE_FITS : SOURCE_DIFFERS;
	return is_newer_than(binary, changed) ? SOURCE_NEWER : state;
}

const char *source_state_words(enum source_state state)
{
	static const char *const words[] = {
		[SOURCE_UNREAD] = "was not read",
		[SOURCE_MISSING] = "is missing; --source-map OLD=NEW tells where sources are",
		[SOURCE_FITS] = "fits the binary",
		[SOURCE_NEWER] = "is newer than the binary, so its lines may not fit",
		[SOURCE_DIFFERS] = "is not the file that was compiled: its checksum differs",
		[SOURCE_DOUBTED] = "had changed when it was packed, so its lines may not fit",
	};

	return words[state];
}
