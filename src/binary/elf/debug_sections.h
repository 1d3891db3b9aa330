/* The debug sections of an image, wherever they are kept and however they are compressed. */
#pragma once

#include "binary/files.h"

/*
 * The plain content of a section such as ".debug_frame", from the image's debug file or else its
 * own; none if neither has it. It lives as long as the image. Thread-safe; do not hold the image's
 * lock. Only a loaded image has a debug file.
 */
struct bytes image_debug_section(struct files *files, struct image *image, const char *name);
void debug_sections_free(struct debug_section *sections);

/* Whether the file has content for such a section, compressed or not. */
bool elf_has_debug_section(const struct elf_file *file, const char *name);
