/*
 * The kernel's perf_event_attr as our own type. The numbers are those of the kernel's ABI, kept
 * here because recordings may be newer than the build host's headers.
 */
#pragma once

#include "base/types.h"

enum event_type {
	EVENT_HARDWARE,
	EVENT_SOFTWARE,
	EVENT_TRACEPOINT,
	EVENT_HW_CACHE,
	EVENT_RAW,
	EVENT_BREAKPOINT,
};

/* sample_type */
enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_WEIGHT = 1 << 14,
	SAMPLE_DATA_SRC = 1 << 15,
	SAMPLE_IDENTIFIER = 1 << 16,
	SAMPLE_TRANSACTION = 1 << 17,
	SAMPLE_REGS_INTR = 1 << 18,
	SAMPLE_PHYS_ADDR = 1 << 19,
	SAMPLE_AUX = 1 << 20,
	SAMPLE_CGROUP = 1 << 21,
	SAMPLE_DATA_PAGE_SIZE = 1 << 22,
	SAMPLE_CODE_PAGE_SIZE = 1 << 23,
	SAMPLE_WEIGHT_STRUCT = 1 << 24,
};

/* read_format */
enum {
	READ_TIME_ENABLED = 1 << 0,
	READ_TIME_RUNNING = 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
};

/* The bits of branch_sample_type that change a sample's layout or meaning. */
enum {
	BRANCH_CALL_STACK = 1 << 11,
	BRANCH_NO_FLAGS = 1 << 14,
	BRANCH_NO_CYCLES = 1 << 15,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

/* The bit-fields, numbered in the order of their declaration. */
enum attr_flag {
	ATTR_DISABLED,
	ATTR_INHERIT,
	ATTR_PINNED,
	ATTR_EXCLUSIVE,
	ATTR_EXCLUDE_USER,
	ATTR_EXCLUDE_KERNEL,
	ATTR_EXCLUDE_HV,
	ATTR_EXCLUDE_IDLE,
	ATTR_MMAP,
	ATTR_COMM,
	ATTR_FREQ,
	ATTR_INHERIT_STAT,
	ATTR_ENABLE_ON_EXEC,
	ATTR_TASK,
	ATTR_WATERMARK,
	ATTR_PRECISE_IP, /* two bits, which are in attr.precise_ip */
	ATTR_MMAP_DATA = ATTR_PRECISE_IP + 2,
	ATTR_SAMPLE_ID_ALL,
	ATTR_EXCLUDE_HOST,
	ATTR_EXCLUDE_GUEST,
	ATTR_EXCLUDE_CALLCHAIN_KERNEL,
	ATTR_EXCLUDE_CALLCHAIN_USER,
	ATTR_MMAP2,
	ATTR_COMM_EXEC,
	ATTR_USE_CLOCKID,
	ATTR_CONTEXT_SWITCH,
	ATTR_WRITE_BACKWARD,
	ATTR_NAMESPACES,
	ATTR_KSYMBOL,
	ATTR_BPF_EVENT,
	ATTR_AUX_OUTPUT,
	ATTR_CGROUP,
	ATTR_TEXT_POKE,
	ATTR_BUILD_ID,
	ATTR_INHERIT_THREAD,
	ATTR_REMOVE_ON_EXEC,
	ATTR_SIGTRAP,
	ATTR_DEFER_CALLCHAIN,
	ATTR_DEFER_OUTPUT,
};

enum { ATTR_FIRST_SIZE = 64, ATTR_KNOWN_SIZE = 144 };

/* Fields beyond the recorded size are zero. */
struct attr {
	u32 type;
	u32 size;
	u64 config, config1, config2, config3, config4;
	u64 sample_period; /* with ATTR_FREQ, the frequency */
	u64 sample_type;
	u64 read_format;
	u64 flags; /* bit n is flag n, whatever the recording's byte order */
	u8 precise_ip;
	u32 wakeup_events;
	u32 bp_type;
	u64 branch_sample_type;
	u64 sample_regs_user, sample_regs_intr;
	u32 sample_stack_user;
	s32 clockid;
	u32 aux_watermark, aux_sample_size, aux_action;
	u16 sample_max_stack;
	u64 sig_data;
};

static inline bool attr_has(const struct attr *attr, enum attr_flag flag)
{
	return attr->flags & BIT(flag);
}

static inline void attr_set(struct attr *attr, enum attr_flag flag, bool on)
{
	attr->flags = on ? attr->flags | BIT(flag) : attr->flags & ~BIT(flag);
}

/* Decodes a recorded attribute of any size; a tail that we do not know is skipped. */
void attr_decode(struct attr *attr, struct bytes bytes, bool big_endian);
/* Fills `attr->size` bytes, which are at most ATTR_KNOWN_SIZE. */
void attr_encode(const struct attr *attr, u8 *bytes, bool big_endian);
