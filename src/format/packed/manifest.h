/* The list of what the members of a packed file stand for. docs/packed-format.md specifies it. */
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "format/build_id.h"

enum { PACKED_VERSION = 1 };

#define MANIFEST_NAME "manifest"
/* The last member, so that no damage to one member costs the others. */
#define MANIFEST_COPY_NAME "manifest.copy"

enum packed_kind {
	PACKED_ELF,
	PACKED_DEBUG,
	PACKED_KALLSYMS,
	PACKED_JIT_MAP,
	PACKED_JITDUMP,
	PACKED_SOURCE,
	PACKED_KINDS,
};

/* A file as an MMAP2 record without a build id knows it. */
struct file_id {
	u64 inode, generation;
	u32 major, minor;
};

struct packed_entry {
	enum packed_kind kind;
	const char *path; /* as recorded */
	struct file_id file;
	/* The member's own build id. For a debug file, whatever its program knows it by. */
	struct build_id id;
	bool verified; /* otherwise only the word of whoever packed it ties it to the recording */
	const char *member;
};

const char *packed_kind_name(enum packed_kind kind);
/* Whether both stand for the same thing, whatever their members. */
bool packed_entries_match(const struct packed_entry *a, const struct packed_entry *b);
u64 packed_entry_hash(const struct packed_entry *entry);

/* A line of a listing for people. */
void packed_row(struct text *out, u64 size, const char *kind, const char *path, const char *remark);

void manifest_begin(struct text *out);
void manifest_put(struct text *out, const struct packed_entry *entry);

/* The version on the first line, which it passes; 0 if this is no manifest. */
unsigned manifest_read_version(struct bytes *text);
/* Passes a line. Leaves `member` NULL if it is not understood. False when memory runs out. */
MUST_CHECK bool manifest_read_entry(struct bytes *text, struct arena *arena,
				    struct packed_entry *entry);
