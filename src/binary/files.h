/*
 * The files that hold symbols. Each is opened and parsed once in a run, however many binaries of
 * however many recordings turn out to be it. Thread-safe; different files load at the same time.
 */
#pragma once

#include <errno.h>
#include <sys/stat.h>

#include "base/once.h"
#include "base/text.h"
#include "binary/elf/elf_file.h"
#include "binary/frames/frame_tables.h"
#include "binary/kallsyms.h"
#include "binary/search/servers.h"
#include "binary/search/shelf.h"
#include "binary/search/verdict.h"
#include "format/packed/archive.h"

/* An ELF file with what belongs to it. Hold `lock` to use libelf on either file. */
struct image {
	struct elf_file *file;
	char *path; /* under which it was first opened; "" for the vdso; if packed, as recorded */
	bool is_packed, is_from_tarball;
	pthread_mutex_t lock;
	/* Set by image_load(): */
	struct once loaded;
	struct elf_file *debug; /* belongs to `file`, and has a .symtab or DWARF; may be NULL */
	char *debug_path;
	struct refusal
		served_debug; /* what debuginfod said to it; owns its path, which may be NULL */
	struct build_id debug_key;	    /* the build id, or else the checksum in the link */
	struct elf_file *embedded;	    /* from .gnu_debugdata; may be NULL */
	const struct elf_file *symbol_file; /* the one whose .symtab counts; NULL if none has one */
	struct symbols symbols;
	/* Loaded on first use: */
	struct dwarf *dwarf;
	struct debug_section *inflated;
	struct frame_tables frames;
};

/* Of a loaded image: the file to ask for its symbols, even if none has a .symtab. */
static inline const struct elf_file *image_symbol_file(const struct image *image)
{
	return image->symbol_file ?: image->file;
}

/* A file that was found, and is yet to be verified. */
struct candidate {
	const char *path;
	struct stat status;
	bool device_varies; /* stat() shows another device there than the kernel records */
	u32 generation;	    /* of its inode; 0 if not known */
	struct image *image;
};

/* A dwz or .dwo file that was used, and the id by which it was wanted. */
struct companion {
	struct build_id id;
	const struct image *image;
};

struct files {
	const char *symfs; /* may be NULL */
	const char *home;  /* may be NULL */
	bool keeps_texts;  /* of kallsyms */
	struct table packed_by_id;
	struct shelf shelf;  /* what --symbols points at */
	struct shelf beside; /* tarballs that were merely found: slow, so they come last */
	struct servers servers;
	atomic_bool out_of_memory;
	pthread_mutex_t lock;
	struct table by_inode;
	VECTOR(struct companion) companions;
};

void files_init(struct files *files, const char *symfs);
void files_free(struct files *files);

/* Remembers that memory ran out unless `ok`, which it returns. */
static inline bool files_note_memory(struct files *files, bool ok)
{
	if (!ok)
		files->out_of_memory = true;
	return ok;
}

/* The same for a call that fails with errno. */
static inline bool files_note_errno(struct files *files, bool ok)
{
	files_note_memory(files, ok || errno != ENOMEM);
	return ok;
}

/* Sets `device_varies` and `generation`. */
void files_describe_inode(int fd, struct candidate *candidate);

/* These give false or NULL with errno. */
bool files_open_image(struct files *files, const char *path, struct candidate *result);
struct image *files_vdso(struct files *files);
const struct kallsyms *files_kallsyms(struct files *files, const char *path);
bool files_open_packed(struct files *files, const struct packed_file *file,
		       struct candidate *result);
const struct kallsyms *files_packed_kallsyms(struct files *files, const struct packed_file *file);
bool files_open_shelved(struct files *files, const struct shelved *file, struct candidate *result);
const struct kallsyms *files_shelved_kallsyms(struct files *files, const struct shelved *file);

/* Before any search. From then on its files serve all recordings. `archive` may be NULL. */
MUST_CHECK bool files_add_archive(struct files *files, const struct archive *archive);
/* An undamaged one, or NULL. */
const struct packed_file *files_packed_by_id(const struct files *files, enum packed_kind kind,
					     const struct build_id *id);
/* The packed dwz or .dwo file with this id, or NULL. */
struct image *files_packed_companion(struct files *files, const struct build_id *id);
void files_note_companion(struct files *files, struct companion companion);

/* Finds the debug file and reads the symbols, once. `looks_beside`: in `beside` too. */
void image_load(struct files *files, struct image *image, bool looks_beside);
