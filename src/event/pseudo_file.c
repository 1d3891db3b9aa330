#include "event/pseudo_file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "base/system.h"

static struct error *unless_absent(const char *path)
{
	if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
		return NULL;
	return error_from_errno("cannot read %s", path);
}

struct error *pseudo_file_read(struct arena *arena, const char *folder, const char *name,
			       const char **text)
{
	const char *path = arena_printf(arena, "%s/%s", folder, name);

	*text = NULL;
	TRY_ALLOC(path);

	struct text content = {0};
	const char *line = system_line(&content, "%s", path);
	struct error *error = line ? NULL : unless_absent(path);

	*text = line ? arena_printf(arena, "%s", line) : NULL;
	text_free(&content);
	TRY_ALLOC(!line || *text);
	return error;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct error *pseudo_file_list(struct arena *arena, const char *folder, const char *name,
			       const char *pattern, struct folder_names *names)
{
	const char *path = arena_printf(arena, "%s/%s", folder, name);

	*names = (struct folder_names){0};
	TRY_ALLOC(path);

	DIR *listing = opendir(path);

	if (!listing)
		return unless_absent(path);

	VECTOR(const char *) found = {0};
	bool enough = true;

	for (const struct dirent *entry; enough && (entry = readdir(listing));) {
		if (entry->d_name[0] == '.' || fnmatch(pattern, entry->d_name, 0) != 0)
			continue;

		const char *copy = arena_printf(arena, "%s", entry->d_name);

		enough = copy && VECTOR_PUSH(&found, copy);
	}
	closedir(listing);
	if (enough && found.count) {
		VECTOR_SORT(&found, compare_names);
		names->items = arena_copy(arena, found.items, found.count * sizeof(*found.items));
		names->count = names->items ? found.count : 0;
		enough = names->items;
	}
	VECTOR_FREE(&found);
	TRY_ALLOC(enough);
	return NULL;
}
