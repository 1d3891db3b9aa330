/*
 * A shelf holds what --symbols points at, or the tarballs that lie beside recordings: folders of
 * any layout, single files and tar archives. It is indexed when it is first asked for something.
 */
#pragma once

#include <pthread.h>

#include "base/arena.h"
#include "base/notes.h"
#include "base/table.h"
#include "base/vector.h"
#include "format/build_id.h"

enum shelved_kind { SHELVED_ELF, SHELVED_KALLSYMS, SHELVED_MODULE };

/* What a file is filed under. It says where to look, and vouches for nothing. */
struct shelf_key {
	enum shelved_kind kind;
	struct build_id id;
	u64 name_hash; /* of a compressed module, whose id would cost too much to read */
};

struct shelved {
	struct shelf_key key;
	const char *path; /* for a member, "TARBALL(NAME)" */
	bool is_member;
	u64 offset, size;	     /* of a member, in the spill file */
	struct bytes content;	     /* of a member that was looked up */
	struct shelved *next, *last; /* with the same key */
};

struct shelf_root {
	const char *path;
	enum { ROOT_FOLDER, ROOT_FILE, ROOT_TARBALL } kind;
};

struct shelf {
	VECTOR(struct shelf_root) roots;
	pthread_mutex_t lock;
	size_t indexed; /* so many roots are */
	struct table by_key;
	struct arena arena;
	int spill; /* a file without a name, for the members of tarballs; -1 until one is needed */
	u64 spilled;
	struct notes notes;
	bool out_of_memory;
};

void shelf_init(struct shelf *shelf);
void shelf_free(struct shelf *shelf);

/*
 * Both come before any look-up. The first fails if nothing could ever be found at `path`. The
 * second adds the recording's tarball, if it has one that `given` lacks.
 */
MUST_CHECK struct error *shelf_add(struct shelf *shelf, const char *path);
MUST_CHECK struct error *shelf_add_beside(struct shelf *shelf, const struct shelf *given,
					  const char *recording);

/* The first of the files with this key, in an order that never varies; or NULL. Thread-safe. */
const struct shelved *shelf_find(struct shelf *shelf, enum shelved_kind kind,
				 const struct build_id *id);
/* The same for the compressed modules that are named like `path`: "[ext4]" or "/x/ext4.ko.xz". */
const struct shelved *shelf_find_module(struct shelf *shelf, const char *path);

/* Whether the file at `path` is one that a shelf would take from `folder`. */
bool shelf_would_take(const char *folder, const char *path);
/* The name that `perf archive` gives its tarball is the recording's with this ending. */
#define PERF_ARCHIVE_ENDING ".tar.bz2"
