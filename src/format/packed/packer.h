/* Gathers files, and appends them to a recording. It needs nothing but libc and a CRC. */
#pragma once

#include "base/table.h"
#include "format/packed/manifest.h"
#include "format/packed/zip.h"

struct planned_member {
	const char *name;
	struct bytes content;
	u32 crc;
	u32 users; /* entries; without any, it is not written */
};

struct planned_entry {
	struct packed_entry entry;
	struct planned_member *member;
	bool is_kept; /* for the caller to mark those of an earlier archive */
};

/* A zeroed one is empty. */
struct packer {
	VECTOR(struct planned_entry *) entries;
	VECTOR(struct planned_member *) members;
	struct table entries_by_path, members_by_name;
	struct arena arena;
};

/*
 * Adds nothing if a matching entry is there, but a debug file replaces another, which may have had
 * only symbols. Equal contents are stored once. `content` is borrowed until the packer is freed;
 * the entry is copied, and its `member` chosen here.
 */
MUST_CHECK struct error *packer_add(struct packer *packer, struct packed_entry entry,
				    struct bytes content);
/* `fd` stands at `offset`, the end of the recording's last section. False with errno. */
MUST_CHECK bool packer_write(const struct packer *packer, int fd, u64 offset);
void packer_free(struct packer *packer);
