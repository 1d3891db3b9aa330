/* Writes jitdumps as jitdump-specification.txt says, and recordings that announce them. */
#pragma once

#include "names/probe.h"

enum { CODE = 0x10000, CODE_AREA = 0x10000 };

#define DUMP_PATH "/work/jit-7.dump"
#define GIVEN_DUMP "root" DUMP_PATH

struct dump_header {
	bool big_endian;
	u32 machine; /* 0: not stated */
	u64 flags;
};

struct blob dump_begin(struct dump_header header);
void dump_record(struct blob *dump, u32 kind, u64 time, struct blob body);
/* The function's index is its time. */
void dump_load(struct blob *dump, u64 time, u64 address, u64 size, const char *name);
void dump_move(struct blob *dump, u64 time, u64 loaded_at, u64 from, u64 to, u64 size);
/* `rows` has an address and a line for each. */
void dump_lines(struct blob *dump, u64 address, const char *file, struct fake_list rows);
void dump_save(const struct blob *dump, const char *path);

/* As with `perf record -k mono`. */
void use_monotonic_clock(struct fake *fake);
/* Maps the dump, and anonymous code at CODE. */
void announce(struct fake *fake, struct fake_mmap dump);
/* `samples` has a time and an address for each. Saves perf.data. */
void sample_at(struct fake *fake, u32 pid, struct fake_list samples);

#define DUMP(...) dump_begin((struct dump_header){__VA_ARGS__})
#define ANNOUNCE(fake, ...) announce(fake, (struct fake_mmap){__VA_ARGS__})
