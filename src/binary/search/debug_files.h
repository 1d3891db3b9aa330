/* Finds the symbols and DWARF that were taken out of a program. */
#pragma once

#include "binary/files.h"

/* Sets the image's `debug` and `symbol_file`. Needs its lock. */
void image_find_debug_files(struct files *files, struct image *image, bool looks_beside);
void image_close_debug_files(struct image *image);

/*
 * Like files_place_by_build_id(), for the path `link` that was found in the file at `referrer`. An
 * absolute one is looked for under --symfs first, a relative one starts in the file's folder.
 */
bool files_place_of_link(const struct files *files, unsigned index, const char *referrer,
			 const char *link, struct text *path);
