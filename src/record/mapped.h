/*
 * The files that the recorded processes run. Each is opened as soon as its mapping is known,
 * while the process can still lead the way to it, and is held for packing.
 */
#pragma once

#include <sys/stat.h>

#include "base/table.h"
#include "base/vector.h"
#include "format/packed/manifest.h"

struct mapping {
	pid_t pid;
	u64 start, length;
	const char *path;
	struct file_id file; /* zeros if there is a build id */
	struct build_id id;
	u64 made_at; /* nanoseconds since 1970; UINT64_MAX if not known */
};

struct mapped_file {
	/* As the reader will look for it. `verified` is set once the right file was found. */
	struct packed_entry entry;
	bool is_vdso;
	bool is_used; /* by a sampled process; see mapped_mark_used() */
	int fd;	      /* or -1; for a JIT map, that of its process's /tmp */
	struct stat status;
	struct text copy; /* instead of `fd` */

	/* For a JIT map: the number in its name, and the earliest time that it can be from. */
	u64 inner_pid, oldest;
};

/* The caller sets the first two members of a zeroed one. */
struct mapped {
	bool holds_files; /* otherwise only their build ids are read */
	u64 boot_time;

	VECTOR(struct mapped_file *) files;
	VECTOR(struct process *) processes;
	struct table files_by_entry, processes_by_pid;
	struct process *last_sampled;
	size_t copied;
	struct arena arena;
};

/*
 * These follow the records, which need not come in the order of their times. They give false when
 * memory runs out. Only executable mappings are to be added.
 */
MUST_CHECK bool mapped_add(struct mapped *mapped, const struct mapping *mapping);
MUST_CHECK bool mapped_fork(struct mapped *mapped, pid_t pid, pid_t parent, u64 time);
MUST_CHECK bool mapped_exec(struct mapped *mapped, pid_t pid, u64 time);
MUST_CHECK bool mapped_sample(struct mapped *mapped, pid_t pid, u64 time);
void mapped_exit(struct mapped *mapped, pid_t pid, u64 time);

/* The build id of the file of a mapping like this one, if that was added. */
struct build_id mapped_build_id(const struct mapped *mapped, const struct mapping *mapping);
void mapped_mark_used(struct mapped *mapped);
void mapped_free(struct mapped *mapped);

/* mapped_open.c: looks for the file, and does nothing if it is not to be found. */
void mapped_open(struct mapped *mapped, struct mapped_file *file, const struct mapping *mapping);
