/* What lies behind binary.h, shared by the files of this folder. */
#pragma once

#include "binary/binary.h"
#include "binary/files.h"
#include "binary/search/verdict.h"
#include "binary/simpleperf.h"
#include "record/this_machine.h"

struct binary_store {
	struct search_options options;
	struct names *names;
	struct this_machine machine;
	struct files files;
	struct kallsyms given_kallsyms;

	/* Guards what follows, and the members of `binaries` that change. Held only briefly. */
	pthread_mutex_t lock;
	struct arena arena;
	VECTOR(struct binary *) all_binaries;
	VECTOR(struct binaries *) recordings;
	struct table functions; /* by binary and address: the pieces of a symbol share one */
};

enum binary_kind {
	BINARY_FILE,
	BINARY_VDSO,
	BINARY_JIT,
	BINARY_KERNEL,
	BINARY_MODULE,
	BINARY_KSYMBOL,
	BINARY_ANONYMOUS, /* memory that no file describes */
	BINARY_UNMAPPED,
};

/* What tells one binary of a recording from another. */
struct identity {
	const struct name *path;
	u64 start,
		length; /* of a module or a ksymbol; of a jitdump, when and by whom it is mapped */
	struct file_id file;
	struct build_id build_id;
	u8 kind, mode;
	bool in_32_bit_process; /* of a vdso */
};

/* The kernel's mapping. A recorder that may not see kernel addresses leaves zeros. */
struct kernel_mapping {
	const char *reference; /* a symbol such as "_text" */
	u64 reference_address;
	u64 end;
};

/* The first and last moments of a recording, in nanoseconds since 1970. */
struct period {
	u64 start, end;
	u64 doubt; /* it may have begun this much earlier */
};

/* The first processes that mapped a file. */
struct mappers {
	s32 pids[8];
	size_t count;
	u64 first_time; /* on the samples' clock; 0 if it was before the recording */
};

/* How a living process sees the file system. */
struct process_root {
	s32 pid;
	u64 device, inode, mounts;
};

enum { PIDS_LIMIT = 1 << 14 };

struct binaries {
	struct binary_store *store;
	const struct recording *recording;
	struct simpleperf_index simpleperf;
	struct binary *unknown;
	struct binary *_Atomic kernel;

	struct table by_identity;
	struct table build_ids; /* by path; for the kernel and its modules, by short name */
	struct kernel_mapping kernel_mapping;
	bool kernel_was_searched;
	VECTOR(s32) pids; /* that have mapped files */
	size_t pids_seen; /* by the search for `roots` */
	/* The first files that were mapped by inode: one that is here points to this machine. */
	const struct identity *witnesses[16];
	size_t witness_count;
	_Atomic u64 first_time; /* on the samples' clock; 0 until a record has one */

	/* Guards what is worked out on first use. */
	pthread_mutex_t lazy_lock;
	struct period period;
	VECTOR(struct process_root) roots;
	struct kallsyms embedded_kallsyms;
	struct once period_estimated, kallsyms_parsed;

	struct text packed_kallsyms; /* as given to a packer */
};

enum { FUNCTIONS_PER_PAGE = 32 };

struct function_page {
	const struct function *_Atomic functions[FUNCTIONS_PER_PAGE];
};

/* Verified symbols, and how a binary's offsets become their addresses. */
struct symbol_source {
	const struct symbols *symbols; /* NULL: none */
	const struct elf_file *layout; /* whose segments tell; if NULL, add `shift` */
	u64 shift;
	bool names_modules; /* these are the `modules` of a kallsyms */
	/* The function of each symbol that was hit. */
	struct function_page *_Atomic *pages;
};

static inline bool source_address_of(const struct symbol_source *source, u64 offset, u64 *address)
{
	*address = offset + source->shift;
	return !source->layout || elf_address_of(source->layout, offset, address);
}

struct binary_state {
	atomic_bool loaded; /* the members below `lock` no longer change */
	struct binaries *binaries;
	struct identity identity;
	u64 first_file_offset;	/* of its first mapping */
	struct mappers mappers; /* under the store's lock */
	bool was_executable;	/* in any mapping */
	pthread_mutex_t lock;

	struct symbol_source source;
	struct symbol_source unmapped_modules; /* of the kernel */
	struct image *image;		       /* the verified ELF file, if there is one */
	struct symbols *own_symbols;	       /* those that no other binary shares */
	struct jit_code *jit_code;	       /* of a jitdump */
	struct refusal refusal;
	const struct kallsyms *kallsyms; /* if the names come from one */
	bool verified;

	/* The evidence, if the store keeps it. */
	VECTOR(struct refusal) places;
	struct text jit_copy; /* the parsed entries of a map or a dump */

	/* Under `lock`: the ELF file of a kernel or module that kallsyms names. */
	struct once image_sought;
	struct image *late_image;
	struct symbol_source late_source;
	struct refusal late_refusal;

	struct binary_frames *_Atomic frames; /* NULL until a source frame is asked for */
};

void binary_frames_free(struct binary_frames *frames);

/* One binary's search for its symbols, with what its recording had said when the search began. */
struct search {
	struct binary *binary;
	struct binary_state *state;
	struct binaries *binaries;
	const struct recording *recording;
	struct binary_store *store;
	struct build_id build_id, kernel_build_id;
	struct kernel_mapping kernel;
	u64 first_time;
	size_t witness_count;
	struct mappers mappers;
	struct text path; /* scratch */
};

/* Remembers who mapped a file, and when. False when memory runs out. */
MUST_CHECK bool binary_note_process(struct binary *binary, s32 pid, u64 time);

/* Finds the binary's file and symbols, unless that is done. Thread-safe. */
void binary_load(struct binary *binary);

/* Demangled, and with "@plt" for a stub. NULL when memory runs out. */
const struct name *symbol_readable_name(struct names *names, const struct symbols *symbols,
					const struct symbol *symbol);

/* Zeroed memory that lives as long as the store. A failure is remembered. */
void *store_alloc(struct binary_store *store, size_t size);
/* Remembers that memory ran out unless `ok`, which it returns. */
bool store_note_memory(struct binary_store *store, bool ok);
