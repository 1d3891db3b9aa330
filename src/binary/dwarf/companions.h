/* Further files that an image's DWARF points to. Each is used only if it proves to belong. */
#pragma once

#include "binary/dwarf/units.h"

/* The file into which dwz moved what several programs share, or NULL. It is noted for packing. */
struct image *find_supplement(struct files *files, struct image *image);
/* The same, opened. The caller destroys it. */
struct dwarf_file *open_supplement(struct dwarf_file *file);
/* What a skeleton stands for, from a .dwo or .dwp file, or NULL. The caller destroys its `file`. */
struct unit *open_split_unit(const struct unit *skeleton);
