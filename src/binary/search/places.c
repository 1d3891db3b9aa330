#include "binary/search/places.h"

#include <limits.h>

void put_path_by_build_id(struct text *path, const char *folder, const struct build_id *id)
{
	text_printf(path, "%s/.build-id/%02x/", folder, id->bytes[0]);
	text_hex_bytes(path, (struct bytes){id->bytes + 1, id->size - 1U});
}

bool files_place_by_build_id(const struct files *files, unsigned index, const struct build_id *id,
			     const char *member, struct text *path)
{
	const struct {
		const char *root;
		bool is_perf_cache;
	} places[] = {{files->symfs, true}, {files->home, true}, {files->symfs}, {""}};

	for (size_t i = 0; id->size && i < COUNT_OF(places); i++) {
		if (!places[i].root || index--)
			continue;
		path->length = 0;
		text_put(path, places[i].root);
		put_path_by_build_id(path, places[i].is_perf_cache ? "/.debug" : "/usr/lib/debug",
				     id);
		text_put(path, places[i].is_perf_cache ? "/" : ".debug");
		text_put(path, places[i].is_perf_cache ? member : "");
		return true;
	}
	return false;
}

bool files_place_of_link(const struct files *files, unsigned index, const char *referrer,
			 const char *link, struct text *path)
{
	bool is_absolute = *link == '/';
	unsigned count = is_absolute && files->symfs ? 2 : 1;

	if (index >= count || !referrer || strlen(link) >= PATH_MAX)
		return false;
	path->length = 0;
	if (is_absolute)
		text_put(path, index + 1 < count ? files->symfs : "");
	else
		text_add(path, referrer, (size_t)(basename(referrer) - referrer));
	text_put(path, link);
	return true;
}

struct image *files_image_at(struct files *files, struct text *path)
{
	const char *string = text_string(path);
	struct candidate found;

	return files_note_memory(files, !path->failed) && files_open_image(files, string, &found)
		       ? found.image
		       : NULL;
}
