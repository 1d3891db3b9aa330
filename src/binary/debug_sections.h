/* The debug sections of an image, wherever they are kept and however they are compressed. */
#pragma once

#include "binary/files.h"

/*
 * The plain content of a section such as ".debug_frame", from the image's debug file or else its
 * own; none if neither has it. It lives as long as the image. Thread-safe; do not hold the image's
 * lock. The image must be loaded.
 */
struct bytes image_debug_section(struct files *files, struct image *image, const char *name);
