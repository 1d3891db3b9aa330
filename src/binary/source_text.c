#include "binary/source_text.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/findings.h"
#include "binary/state.h"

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

static bool read_source(const char *root, const char *path, struct text *content)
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
	if (!read)
		content->length = start;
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
		    read_source("", text_string(&copy), content);

	text_free(&copy);
	return read;
}

bool binary_source_text(struct binary *binary, const char *path, struct text *content)
{
	const struct binaries *binaries = binary->state->binaries;
	const char *symfs = binaries->store->options.symfs;
	const struct packed_file *packed = archive_find(
		binaries->recording->archive, &(struct packed_entry){PACKED_SOURCE, path}, NULL);
	struct bytes text;

	if (packed && packed_file_content(packed, &text)) {
		text_add(content, text.data, text.size);
		return true;
	}
	return (symfs && read_source(symfs, path, content)) || read_source("", path, content) ||
	       read_served_source(binary, path, content);
}
