/* Where the symbols of each kind of binary are looked for, and in which order. */
#pragma once

#include "binary/state.h"

/* Sets the binary's sources, or else the reason why it has none. The caller holds its lock. */
void search_symbols(struct binary *binary);
/* The verified ELF file of a loaded binary, or NULL; for the kernel, even if it gave no names. */
struct image *search_debug_image(struct binary *binary, struct source *source);
