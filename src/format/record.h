/* One decoded record, the same for every format. Its bytes are borrowed from the recording. */
#pragma once

#include "base/cursor.h"

struct event;

/* The paths that stand for the kernel, and for a process's generated code. */
#define KERNEL_NAME "[kernel.kallsyms]"
#define JIT_MAP_PREFIX "/tmp/perf-"

/* Whether a mapping's path stands for memory without a file. */
static inline bool path_is_anonymous(struct bytes path)
{
	static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
					       "[heap]", "[stack",    "[anon:"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (bytes_start_with(path, prefixes[i]))
			return true;
	return !path.size;
}

/* The values are those of a perf record's header. */
enum cpu_mode {
	MODE_UNKNOWN,
	MODE_KERNEL,
	MODE_USER,
	MODE_HYPERVISOR,
	MODE_GUEST_KERNEL,
	MODE_GUEST_USER,
	MODE_COUNT,
};

struct build_id {
	u8 size; /* 0: none */
	u8 bytes[20];
};

struct registers {
	u64 abi; /* 0: none were taken, 1: of 32-bit code, 2: of 64-bit code */
	u64 mask;
	struct words values; /* one for each bit of the mask */
};

/* What an event of the kernel's function tracers says about the function at its `ip`. */
enum call_role { CALL_NONE, CALL_TRACED, CALL_ENTERED, CALL_LEFT };

struct traced_call {
	u64 caller;   /* 0 if not recorded */
	u64 duration; /* when it is left, and when a leaf is entered */
	s32 depth;
	bool is_leaf; /* no event of that CPU lies between entering and leaving it */
};

/* A member is set only if `fields` has its SAMPLE_ bit, but `ip` and `period` always are. */
struct sample {
	u64 fields;
	u64 ip;
	u64 period;
	u64 addr;
	struct words counters;	     /* SAMPLE_READ, laid out by the event's read_format */
	struct words chain;	     /* SAMPLE_CALLCHAIN, with its context marks */
	struct words deferred_chain; /* SAMPLE_CALLCHAIN: a user part that was recorded later */
	u64 deferred_order;	     /* of that part */
	struct bytes raw;
	struct words branches; /* from, to and flags of each */
	struct registers user_registers, interrupt_registers;
	struct bytes user_stack;
	u64 weight; /* for SAMPLE_WEIGHT_STRUCT too */
	u16 instruction_latency, retire_latency;
	u64 data_source;
	u64 physical_address;
	u64 data_page_size, code_page_size;
	struct traced_call call; /* if the event has a call_role */
};

/* The marks in a call chain that say whose addresses follow. */
#define CONTEXT_HYPERVISOR ((u64)-32)
#define CONTEXT_KERNEL ((u64)-128)
#define CONTEXT_USER ((u64)-512)
#define CONTEXT_USER_DEFERRED ((u64)-640) /* a cookie follows, not an address */
#define CONTEXT_GUEST ((u64)-2048)
#define CONTEXT_GUEST_KERNEL ((u64)-2176)
#define CONTEXT_GUEST_USER ((u64)-2560)
#define CONTEXT_LOWEST ((u64)-4095)

static inline bool chain_is_deferred(const struct words *chain)
{
	return chain->count >= 2 && words_at(chain, chain->count - 2) == CONTEXT_USER_DEFERRED;
}

struct mmap_record {
	s32 pid, tid;
	u64 start, length, file_offset;
	struct bytes path;
	bool executable;
	bool extended; /* MMAP2: it has `protection`, `shared`, and a build id or an inode */
	bool shared;
	u32 protection; /* 1 read, 2 write, 4 execute */
	struct build_id build_id;
	u32 major, minor;
	u64 inode, inode_generation;
};

struct comm_record {
	s32 pid, tid;
	struct bytes name;
	bool exec;
};

struct task_record {
	s32 pid, tid, parent_pid, parent_tid;
	bool preexisting; /* not a real fork: the recorder describes a task that was running */
};

struct switch_record {
	bool out, preempted;
	bool cpu_wide; /* it names the other task */
	s32 other_pid, other_tid;
};

/* Kernel code that was made at run time, such as a BPF program. */
struct ksymbol_record {
	u64 start;
	u32 length;
	bool removed;
	struct bytes name;
};

struct build_id_record {
	s32 pid;
	struct build_id build_id;
	struct bytes path;
};

enum record_kind {
	RECORD_SAMPLE,
	RECORD_MMAP,
	RECORD_COMM,
	RECORD_FORK,
	RECORD_EXIT,
	RECORD_KSYMBOL,
	RECORD_BUILD_ID, /* only in a stream; those of a header are in the recording */
	RECORD_SWITCH,
	RECORD_LOST,	     /* records that did not fit into the ring buffer */
	RECORD_LOST_SAMPLES, /* samples that were dropped, or the recorder's closing count */
	RECORD_OTHER,	     /* see `type` and `body` */
};

#define ALL_RECORD_KINDS ((u32)BIT(RECORD_OTHER + 1) - 1)

struct record {
	enum record_kind kind;
	enum cpu_mode mode;
	const struct event *event; /* NULL if the record belongs to none; never for a sample */
	s32 pid, tid, cpu;	   /* where it was written; -1 if not recorded */
	u64 time;		   /* nanoseconds; 0 if not recorded */
	u64 order;		   /* its place among the recording's records: by time, if timed */
	u32 type;		   /* the format's own number */
	struct bytes body;	   /* what follows the header */
	union {
		struct sample sample;
		struct mmap_record mmap;
		struct comm_record comm;
		struct task_record task;
		struct switch_record context_switch;
		struct ksymbol_record ksymbol;
		struct build_id_record build_id;
		u64 lost;
	};
};
