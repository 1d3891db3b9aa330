/* An ELF file to disassemble. */
#pragma once

#include "binary/code/disassembly.h"
#include "binary/files.h"

/* Skips the test if LLVM is not installed. */
struct disassembler *open_disassembler(bool intel_syntax);

struct image *open_image(const char *path);
void hide_mapping_symbols(struct image *image);
void close_image(struct image *image);
struct code text_section(const struct image *image);

/* Also checks that the listing covers the range, and that targets end its lines. */
struct listing list_range(struct disassembler *disassembler, struct code_range range);
const char *class_name(enum instruction_class class);
