/* The search for the names of generated code. */
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/search.h"
#include "format/symbol_lines.h"

static bool use_map(struct search *search, struct bytes text, const char *path, bool verified)
{
	struct symbols *symbols = search_own_symbols(search);

	if (!symbols || !store_note_memory(search->store, jit_map_parse(text, symbols)))
		return false;
	if (search->store->options.keeps_evidence)
		jit_map_copy(&search->state->jit_map, text);
	search_weigh(search, ACCEPTED, path);
	return search_use(search, (struct source){symbols}, verified);
}

static bool try_packed_map(struct search *search)
{
	const struct packed_entry like = search_packed_entry(search, PACKED_JIT_MAP);
	const struct packed_file *file = archive_find(search->recording->archive, &like, NULL);
	const char *place = file ? search_describe_packed(search, file) : NULL;
	struct bytes text;

	return file && (packed_file_content(file, &text)
				? use_map(search, text, place, file->entry.verified)
				: search_could_not_open(search, place));
}

static bool try_map(struct search *search, const char *path, enum origin origin)
{
	struct stat status;
	int fd = file_open_regular(path, origin == GIVEN_BY_USER ? 0 : O_NOFOLLOW, &status);

	if (fd < 0 && errno == EINVAL && S_ISLNK(status.st_mode))
		return search_weigh(search, JIT_OTHER_OWNER, path);
	if (fd < 0)
		return search_could_not_open(search, path);

	enum verdict verdict = origin == GIVEN_BY_USER ? ACCEPTED : trust_jit_map(search, &status);
	struct text text = {0};
	bool used;

	if (verdict != ACCEPTED)
		used = search_weigh(search, verdict, path);
	else if (!file_read_all(fd, &text))
		used = search_could_not_open(search, path);
	else
		used = use_map(search, text_bytes(&text), path, origin == ON_THIS_MACHINE);
	text_free(&text);
	close(fd);
	return used;
}

bool search_jit(struct search *search)
{
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	search->state->refusal.verdict = NO_JIT_MAP;
	if (try_packed_map(search) || search_simpleperf(search))
		return true;
	if (!bytes_start_with(bytes_of(path), JIT_MAP_PREFIX))
		return false;
	return (symfs && try_map(search, search_join(search, symfs, path), GIVEN_BY_USER)) ||
	       try_map(search, path, ON_THIS_MACHINE);
}
