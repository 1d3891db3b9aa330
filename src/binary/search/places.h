/* The paths at which a file may be kept. */
#pragma once

#include "binary/files.h"

/*
 * Sets `path` to one after the other of the places where files are kept by build id, for `index`
 * from 0; false after the last. `member` is what perf's cache calls the file, such as "elf".
 */
bool files_place_by_build_id(const struct files *files, unsigned index, const struct build_id *id,
			     const char *member, struct text *path);
/* Appends "FOLDER/.build-id/I/D". */
void put_path_by_build_id(struct text *path, const char *folder, const struct build_id *id);

/*
 * Like files_place_by_build_id(), for the path `link` that was found in the file at `referrer`. An
 * absolute one is looked for under --symfs first, a relative one starts in the file's folder.
 */
bool files_place_of_link(const struct files *files, unsigned index, const char *referrer,
			 const char *link, struct text *path);

/* The ELF file at such a path, yet to be verified; or NULL. */
struct image *files_image_at(struct files *files, struct text *path);
