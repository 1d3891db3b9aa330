/*
 * Writes perf.data as any machine would. It follows the kernel's perf_event.h and
 * perf.data-file-format.txt, and shares no code with the reader.
 *
 *	struct fake *fake = FAKE(.big_endian = true, .word_size = 4);
 *
 *	FAKE_EVENT(fake, .name = "cpu-clock");
 *	FAKE_COMM(fake, .pid = 7, .name = "app");
 *	FAKE_MMAP(fake, .pid = 7, .start = 0x1000, .size = 0x1000, .path = "/bin/app");
 *	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = 0x1234);
 *	fake_save(fake, "perf.data");
 *
 * Members that are left out are zero, unless a comment gives another default.
 */
#pragma once

#include <linux/perf_event.h>

#include "support/blob.h"

enum fake_form { FAKE_FILE, FAKE_PIPE, FAKE_DIRECTORY };

struct fake_layout {
	bool big_endian;
	unsigned word_size; /* 8 */
	enum fake_form form;
	u32 attr_size;	  /* 128 */
	bool zstd;	  /* as `perf record -z` */
	bool zstd_padded; /* in COMPRESSED2 records */
	size_t zstd_step; /* bytes of records in each compressed one, whatever their bounds; 4000 */
	bool unfinished;  /* as after a kill: data size 0, no feature sections */
	/* NULL: x86_64, i686, s390x or ppc, as fits. "" leaves the section out. */
	const char *arch;
	const char *host;    /* "fakehost"; "" leaves it out */
	const char *release; /* "6.1.0-fake"; "" leaves it out */
};

struct fake_list {
	const u64 *items;
	size_t count;
};

#define LIST(...) \
	((struct fake_list){(const u64[]){__VA_ARGS__}, COUNT_OF(((const u64[]){__VA_ARGS__}))})

#define FAKE_USUAL_FIELDS                                                               \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

struct fake_event {
	const char *name; /* for EVENT_DESC, which is left out unless every event has one */
	u32 type;	  /* with `config` zero too, and a name of "cpu-clock": software */
	u64 config;
	u64 sample_type; /* FAKE_USUAL_FIELDS */
	u64 period;	 /* 1000 */
	u64 read_format, branch_sample_type, user_regs, intr_regs;
	u64 flags; /* BIT(n) sets the nth one-bit field as declared: 0 is `disabled` */
	u32 clockid;
	u16 max_stack;
	bool frequency, no_sample_id_all, no_ids;
};

/* What every record of the kernel has. `tid` defaults to `pid`; `event` counts from 0. */
#define FAKE_ORIGIN   \
	u32 pid, tid; \
	u64 time;     \
	u32 cpu;      \
	unsigned event

struct fake_branch {
	u64 from, to;
	bool mispredicted, predicted, in_transaction, aborted;
	u16 cycles;
};

/* Only the fields in the event's `sample_type` are written. */
struct fake_sample {
	FAKE_ORIGIN;
	bool kernel;
	u16 misc; /* as `kernel` says */
	u64 ip, addr;
	u64 period;		 /* the event's */
	struct fake_list counts; /* PERF_SAMPLE_READ: of this event and those after it */
	struct fake_list chain;	 /* with its PERF_CONTEXT_ markers */
	struct bytes raw;	 /* padded as the kernel does */
	const struct fake_branch *branches;
	size_t branch_count;
	struct fake_list user_regs, intr_regs;
	bool of_32_bit_code; /* the registers are, whatever the machine */
	struct bytes stack, aux;
	u64 weight, data_src, transaction, phys_addr, cgroup, data_page_size, code_page_size;
};

struct fake_mmap {
	FAKE_ORIGIN;
	bool kernel; /* sets pid to -1 */
	bool old;    /* MMAP instead of MMAP2 */
	bool data;   /* not executable */
	u64 start, size, offset;
	const char *path;
	const char *build_id; /* hexadecimal; takes the place of the four below */
	u32 major, minor;
	u64 inode, generation;
};

struct fake_comm {
	FAKE_ORIGIN;
	const char *name;
	bool exec;
};

struct fake_task {
	FAKE_ORIGIN;
	u32 parent_pid, parent_tid; /* `parent_tid` defaults to `parent_pid` */
};

/* Any record. Those of the kernel (types below 64) get the event's trailing sample_id. */
struct fake_record {
	FAKE_ORIGIN;
	u32 type;
	u16 misc;
	struct blob body;
	struct blob payload; /* follows the record, outside its size, as AUXTRACE data does */
};

enum { FAKE_MAX_EVENTS = 16, FAKE_MAX_STREAMS = 8, FAKE_FEATURE_BITS = 256 };

struct fake {
	struct fake_layout layout;
	struct fake_event events[FAKE_MAX_EVENTS];
	unsigned event_count;
	/* Records go to streams[stream]. In a directory, 0 is `data` and N is `data.N-1`. */
	struct blob streams[FAKE_MAX_STREAMS];
	unsigned stream;
	struct blob features[FAKE_FEATURE_BITS];
	bool has_feature[FAKE_FEATURE_BITS];
	size_t data_offset; /* where records begin in the file last built */
};

struct fake *fake_create(struct fake_layout layout);
/* Returns the event's index. */
unsigned fake_event(struct fake *fake, struct fake_event event);
u64 fake_event_id(unsigned event);
/* An empty blob in the recording's byte order. */
struct blob fake_blob(const struct fake *fake);

void fake_sample(struct fake *fake, struct fake_sample sample);
void fake_mmap(struct fake *fake, struct fake_mmap mmap);
void fake_comm(struct fake *fake, struct fake_comm comm);
void fake_task(struct fake *fake, u32 type, struct fake_task task);
void fake_lost(struct fake *fake, u64 time, u64 count);
void fake_round(struct fake *fake);
void fake_record(struct fake *fake, struct fake_record record);

/* The section with this bit, to append to. */
struct blob *fake_feature(struct fake *fake, unsigned bit);
/* An entry of the BUILD_ID section. */
void fake_build_id(struct fake *fake, const char *path, const char *hexadecimal, bool kernel);

/* The file's bytes; of a directory, those of `data`. */
struct blob fake_build(struct fake *fake);
void fake_save(struct fake *fake, const char *path);

#define FAKE(...) fake_create((struct fake_layout){__VA_ARGS__})
#define FAKE_EVENT(fake, ...) fake_event(fake, (struct fake_event){__VA_ARGS__})
#define FAKE_SAMPLE(fake, ...) fake_sample(fake, (struct fake_sample){__VA_ARGS__})
#define FAKE_MMAP(fake, ...) fake_mmap(fake, (struct fake_mmap){__VA_ARGS__})
#define FAKE_COMM(fake, ...) fake_comm(fake, (struct fake_comm){__VA_ARGS__})
#define FAKE_FORK(fake, ...) fake_task(fake, PERF_RECORD_FORK, (struct fake_task){__VA_ARGS__})
#define FAKE_EXIT(fake, ...) fake_task(fake, PERF_RECORD_EXIT, (struct fake_task){__VA_ARGS__})
#define FAKE_RECORD(fake, ...) fake_record(fake, (struct fake_record){__VA_ARGS__})
