/* Where the symbols of each kind of binary are looked for, and in which order. */
#pragma once

#include "binary/search/trust.h"

/* Sets the binary's sources, or else the reason why it has none. The caller holds its lock. */
void search_symbols(struct binary *binary);
/* The verified ELF file of a loaded binary, or NULL; for the kernel, even if it gave no names. */
struct image *search_debug_image(struct binary *binary, struct symbol_source *source);
/* What a packed file calls the binary. */
struct packed_entry search_packed_entry(const struct search *search, enum packed_kind kind);

/* For the search_*.c files. A function that looks somewhere gives true if the search is over. */

/* Keeps the refusal that tells most. Returns whether `verdict` accepts. */
bool search_weigh(struct search *search, enum verdict verdict, const char *path);
/* Remembers a place for `doctor`, but not as a reason for missing names. */
void search_note_place(struct search *search, enum verdict verdict, const char *path);
/* Weighs errno, and returns false. */
bool search_could_not_open(struct search *search, const char *path);
/* Makes the path in the search's scratch text. */
const char *search_join(struct search *search, const char *root, const char *path);
const char *search_describe_packed(struct search *search, const struct packed_file *file);
bool search_use(struct search *search, struct symbol_source source, bool verified);
/* An empty table that belongs to the binary; NULL when memory runs out. */
struct symbols *search_own_symbols(struct search *search);
bool search_simpleperf(struct search *search);

/* search_elf.c */
bool search_elf_file(struct search *search, const char *path, enum origin origin);
bool search_packed_elf(struct search *search);
bool search_recorded_path(struct search *search);
bool search_by_build_id(struct search *search, const char *member);
/* With `needs_code`, a debug file is passed over. */
bool search_shelf(struct search *search, bool needs_code);
/* In the tarball beside the recording. */
bool search_beside(struct search *search);
/* Whether that may hold debug data that no other place has had. */
bool search_may_gain_beside(const struct search *search);
bool search_servers(struct search *search, enum served_kind kind);
bool search_program(struct search *search);
bool search_vdso(struct search *search);

/* The path without the " (deleted)" that the kernel may have appended. */
struct bytes without_deleted_mark(struct bytes path);

/* search_process.c */
bool search_living_processes(struct search *search);

/* search_kernel.c */
bool search_given_vmlinux(struct search *search);
bool search_kernel(struct search *search);
bool search_module(struct search *search);
/* Only for the ELF file of either. */
bool search_kernel_image(struct search *search, bool looks_beside);

/* search_jit.c */
bool search_jit(struct search *search);
