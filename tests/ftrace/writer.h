/* Writes small trace.dat files, as trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) describe them. */
#pragma once

#include "support/blob.h"
#include "support/run.h"

enum { DAT_CPUS = 3, DAT_INSTANCES = 2 }; /* the second instance is called "side" */
enum { ID_FUNCTION = 1, ID_LEFT = 10, ID_ENTERED, ID_MARK = 300, ID_WAKEUP };
/* kallsyms names these "outer" and "inner". */
#define OUTER 0xc0001000
#define INNER 0xc0002000

struct dat_layout {
	unsigned version;
	bool big_endian;
	unsigned long_size;
	const char *compression; /* NULL, "zlib" or "zstd"; each page is a chunk */
	size_t page_size;	 /* 0: 4096 */
};

struct dat_ring {
	struct dat *dat;
	struct blob pages;
	size_t page_start; /* of the last page */
	u64 time;
	size_t offsets[16]; /* of its first pages or chunks in the file, once that is built */
};

struct dat {
	struct dat_layout layout;
	struct blob options;
	struct dat_ring rings[DAT_INSTANCES][DAT_CPUS];
};

/* Both versions, byte orders and word sizes, and each compression. Ends with version 0. */
extern const struct dat_layout dat_layouts[];

/* The saved names are "alpha" for pid 1 and "two words" for pid 2. */
struct dat *dat_create(struct dat_layout layout);
struct blob dat_blob(const struct dat *dat);
void dat_option(struct dat *dat, u16 id, struct blob content);
void dat_text_option(struct dat *dat, u16 id, const char *text);
struct blob dat_build(struct dat *dat);
/* Builds it as trace.dat. */
void dat_write(struct dat *dat);

void ring_page(struct dat_ring *ring, u64 time);
/* Ends a page that followed a loss. 0: the count is not stored. */
void ring_loss(struct dat_ring *ring, u64 count);
/* An event header, and the word that follows it. */
void ring_control(struct dat_ring *ring, unsigned type, u32 delta, u32 word);

/* These begin pages and extend the time as needed. */
void ring_event(struct dat_ring *ring, u64 time, u16 id, s32 pid, struct blob fields);
/* test:mark prints "n=NUMBER". It is padded by `extra` bytes. */
void ring_mark(struct dat_ring *ring, u64 time, s32 pid, u32 number, size_t extra);
void ring_enter(struct dat_ring *ring, u64 time, s32 pid, u64 function, u32 depth);
void ring_leave(struct dat_ring *ring, u64 time, s32 pid, u64 function, u32 depth, u64 duration);

#define EACH_LAYOUT(dat)                                    \
	for (const struct dat_layout *layout = dat_layouts; \
	     layout->version && ((dat) = dat_create(*layout)); layout++)

#define SCRIPT(fields) ANYPERF("script", "--ns", "-F", fields, "trace.dat")
