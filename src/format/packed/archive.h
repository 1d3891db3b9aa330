/* The files that a packed recording holds. They are used where they lie. */
#pragma once

#include "base/notes.h"
#include "base/table.h"
#include "format/packed/manifest.h"
#include "format/packed/zip.h"

struct packed_file {
	struct packed_entry entry;
	struct archive *archive;
	struct held_member *held; /* NULL if the archive has lost it */
};

struct packed_files {
	VECTOR_MEMBERS(struct packed_file);
};

/* Reads what lies between `start` and `end` of `fd`, which it borrows. NULL if that is none. */
MUST_CHECK struct error *archive_open(int fd, u64 start, u64 end, const char *label,
				      struct archive **result);
void archive_close(struct archive *archive);
/* Says what is damaged, as far as that has been found. */
void archive_add_notes(const struct archive *archive, struct notes *notes);

/* These take a NULL archive for an empty one. */
const struct packed_files *archive_files(const struct archive *archive);
/* The first of this kind and path that `accepts`. */
const struct packed_file *archive_find(const struct archive *archive,
				       const struct packed_entry *like, table_matches *accepts);
/* A later version of the format: its members cannot be read, and must not be dropped. */
bool archive_is_too_new(const struct archive *archive);

/*
 * Checks the content on first use, and keeps it mapped until the archive is closed. False with
 * errno, which is EBADMSG if it is damaged. Thread-safe.
 */
bool packed_file_content(const struct packed_file *file, struct bytes *content);
u64 packed_file_size(const struct packed_file *file);
/* As messages show it: "run.data(elf/12ab)". */
void packed_file_describe(const struct packed_file *file, struct text *text);
