/* Finds the symbols and DWARF that were taken out of a program. */
#pragma once

#include "binary/files.h"

/* Sets the image's `debug` and `symbol_file`. Needs its lock. */
void image_find_debug_files(struct files *files, struct image *image, bool looks_beside);
void image_close_debug_files(struct image *image);
