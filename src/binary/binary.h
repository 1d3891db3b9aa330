/*
 * Turns addresses into functions. A binary is something that a recording had mapped: a file, the
 * kernel, a module, JIT code. Its symbols are looked for when an address first hits it, and only
 * a source that is verified to be the recorded one may name anything.
 */
#pragma once

#include "base/names.h"
#include "format/recording.h"

/* Where the user points us. Each may be NULL; the strings must outlive the store. */
struct search_options {
	const char *symfs, *kallsyms, *vmlinux;
	const char *const *symbols; /* folders, files and tarballs, matched by build id */
	size_t symbols_count;
	bool keeps_evidence; /* where it has looked and what it has read: see search/findings.h */
};

/* There is one for each symbol that was hit, so pointers can be compared. */
struct function {
	const struct name *name; /* demangled */
	struct binary *binary;
	bool inlined; /* it has no symbol: see binary/source.h */
	/* Only in the copies that a profile makes to tell lines apart; may be NULL. */
	const struct name *file;
	u32 line;
	const struct function *original;
};

struct binary {
	const struct name *path;       /* as `script` prints it: "/usr/lib/libc.so.6", "[vdso]" */
	const struct name *short_name; /* as `report` prints it: "libc.so.6", "[ext4]" */
	enum cpu_mode mode;
	u32 index;		    /* counts up from 0 over the whole store */
	struct function unnamed;    /* "[unknown]": stands for all its addresses without a name */
	struct binary_state *state; /* private to src/binary */
};

/* Everything loaded in one run. Recordings that used the same file share its symbols. */
struct binary_store;

/* Fails if a path that the user gave cannot be used at all. */
MUST_CHECK struct error *binary_store_create(const struct search_options *options,
					     struct names *names, struct binary_store **result);
void binary_store_destroy(struct binary_store *store);
/* Look-ups cannot fail; if one ran out of memory, this tells. */
MUST_CHECK struct error *binary_store_check(struct binary_store *store);
/* Says which tarballs and servers have failed. */
void binary_store_add_notes(const struct binary_store *store, struct notes *notes);

/*
 * The binaries of one recording. They belong to the store, which must be destroyed before the
 * recording is closed. One thread at a time may call the binaries_ functions, while any number
 * call the binary_ ones.
 */
struct binaries;

MUST_CHECK struct error *binaries_create(struct binary_store *store,
					 const struct recording *recording,
					 struct binaries **result);

/* What a mapping holds. An address in it is at offset `address + bias` of the binary. */
struct placement {
	struct binary *binary;
	u64 bias;
};

/* For a RECORD_MMAP or a RECORD_KSYMBOL. Opens no file. */
MUST_CHECK struct error *binaries_place(struct binaries *binaries, const struct record *record,
					struct placement *result);
MUST_CHECK struct error *binaries_add_build_id(struct binaries *binaries,
					       const struct build_id_record *record);
/*
 * Tells the time of a record; the first that is not 0 counts. Nothing else dates a recording that
 * comes through a pipe and maps nothing new, so call it before the first sample is named.
 */
void binaries_note_time(struct binaries *binaries, u64 time);
/*
 * The binary for addresses that no mapping covers, with a bias of 0: for MODE_KERNEL the kernel
 * itself, otherwise "[unknown]". Thread-safe.
 */
struct binary *binaries_unmapped(struct binaries *binaries, enum cpu_mode mode);

/*
 * Reads this machine's kernel symbols if the recording is likely to need them. The kernel takes
 * some 40 ms to list them, so call it beside the main work. It has no bearing on any name.
 */
void binaries_prefetch(struct binaries *binaries);

/* Loads a program's symbols now, unless that would mean waiting for another thread. */
void binary_load_early(struct binary *binary);

/*
 * The function or variable at `offset`, and how far into it that is; else `&binary->unnamed`. For
 * the kernel the result may belong to another binary: a module that the recording did not map.
 */
const struct function *binary_function_at(struct binary *binary, u64 offset, u64 *displacement);
/* Its symbol as the file has it, not demangled; empty if there is none. */
struct bytes binary_symbol_at(struct binary *binary, u64 offset);

/* As recorded, or else of the file that is used. */
struct build_id binary_build_id(struct binary *binary);
bool binary_is_generated(const struct binary *binary);

static inline bool function_is_named(const struct function *function)
{
	return function->name != function->binary->unnamed.name;
}

/*
 * Appends why addresses of this binary have no name and what to do about it, as the end of a
 * sentence and not escaped: "its build id differs from the recorded one; ...".
 */
void binary_explain_unnamed(struct binary *binary, struct text *text);
