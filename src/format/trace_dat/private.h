/*
 * What the parts of the trace.dat reader share. The file holds one ring buffer for each processor
 * of each tracing instance. An event in there can be understood only after all before it, so the
 * scan copies events into entries that stand alone.
 */
#pragma once

#include "base/heap.h"
#include "base/table.h"
#include "format/decompress.h"
#include "format/reader.h"
#include "format/trace_dat/clock.h"
#include "format/tracing/header.h"

/* The kernel's own limit. */
#define PAGE_SIZE_LIMIT MIB(1)
/* Of all its sections together, before and after decompression. */
#define DESCRIPTION_LIMIT MIB(256)

/* In version 7, a section has the id of the option that points to it. */
enum option_id {
	OPTION_DONE,
	OPTION_DATE,
	OPTION_CPU_STATISTICS,
	OPTION_BUFFER,
	OPTION_UNAME = 5,
	OPTION_OFFSET = 7,
	OPTION_CPU_COUNT,
	OPTION_VERSION,
	OPTION_TIME_SHIFT = 12,
	OPTION_TSC_TO_NANOSECONDS = 14,
	OPTION_FIRST_PART = 16, /* one for each enum tracing_part */
	OPTION_LATENCY_TEXT = 22,
};

enum { CHUNK_COUNT_SIZE = 4, CHUNK_HEADER_SIZE = 8, SECTION_HEADER_SIZE = 16 };

/* An event of one instance, and the fields that the reader itself looks at. Any may be NULL. */
struct kind {
	struct event event;
	const struct trace_field *ip, *caller, *depth, *call_time, *return_time;
	struct task_fields {
		const struct trace_field *pid, *name;
	} tasks[2];
};

struct instance {
	const char *name; /* "" for the top one */
	u32 page_size;
	bool compressed;
	/* By the two bytes of a format's id. */
	const struct kind **kinds[256];
};

struct ring {
	struct instance *instance;
	s32 cpu;     /* -1 if the file no longer tells */
	u64 at, end; /* what is still to be read */
	u64 last_time;
	u64 settled;	       /* nothing earlier is to come */
	struct text held_call; /* an entry that waits to learn whether it is a leaf */
};

/* Followed by its payload, and padded to 8 bytes. */
struct entry {
	u64 time;
	const struct kind *kind;
	u32 size;
	bool is_loss, is_leaf;
	u64 amount; /* the events that were lost, or the duration of a leaf */
};

struct dat_reader {
	struct reader base;
	struct tracing_header header;
	struct trace_clock clock;
	struct block *head;    /* the start of the file */
	VECTOR(void *) loaded; /* the parts of the description */
	u64 loaded_size;
	const struct compression *compression;
	struct decompressor *decompressor;
	VECTOR(s32) busy_cpus; /* those whose statistics show events */
	size_t instance_count;
	bool has_instances; /* by the statistics */

	VECTOR(struct ring) rings;
	struct heap behind; /* the rings, by how far they are read */
	VECTOR(u8) packed, pages;
	struct extent open_extent;
	struct entry *open_call; /* the extent's last entry, if that enters a function */
	struct table named_tasks;
	u64 uncounted_losses;
};

struct section {
	u16 id;
	bool compressed;
	u64 start, size; /* of its content */
};

/* file.c */
/* Both give ERROR_DAMAGED for what lies beyond the end. The bytes live as long as the reader. */
MUST_CHECK struct error *dat_read(struct dat_reader *reader, u64 offset, void *buffer, size_t size);
MUST_CHECK struct error *dat_load(struct dat_reader *reader, u64 offset, u64 size,
				  struct cursor *result);
MUST_CHECK struct error *dat_read_section(struct dat_reader *reader, u64 offset,
					  struct section *section);
MUST_CHECK struct error *dat_load_section(struct dat_reader *reader, u64 offset, u16 id,
					  struct cursor *result);
/* Fills `output`, or gives ERROR_DAMAGED. */
MUST_CHECK struct error *dat_decompress(struct dat_reader *reader, struct bytes input, u8 *output,
					size_t size);
void dat_note_cut(struct dat_reader *reader, const char *where);

/* version6.c, version7.c: each goes on from the start of the tracing header. */
MUST_CHECK struct error *version6_read(struct dat_reader *reader, struct cursor *head);
MUST_CHECK struct error *version7_read(struct dat_reader *reader, struct cursor *head);

/* salvage.c */
MUST_CHECK struct error *salvage_rings(struct dat_reader *reader, const struct section *section,
				       unsigned number);

/* options.c: those that mean the same in both versions. */
MUST_CHECK struct error *option_apply(struct dat_reader *reader, u16 id, struct cursor option);
ERROR_MAKER struct error *refuse_latency_format(void);

/* rings.c */
MUST_CHECK struct error *instance_add(struct dat_reader *reader, const char *name, u32 page_size,
				      bool compressed, struct instance **result);
MUST_CHECK struct error *ring_add(struct dat_reader *reader, struct instance *instance, s32 cpu,
				  u64 offset, u64 size);
/* Once all are added. */
MUST_CHECK struct error *rings_prepare(struct dat_reader *reader);
/* Moves on in the ring. Gives no pages where it is damaged. They are valid until the next call. */
MUST_CHECK struct error *ring_read(struct dat_reader *reader, struct ring *ring,
				   struct bytes *pages);

/* kinds.c */
MUST_CHECK struct error *kind_add(struct dat_reader *reader, struct instance *instance, u16 id,
				  const struct kind **result);

/* tasks.c */
MUST_CHECK struct error *tasks_take_saved_names(struct dat_reader *reader);
MUST_CHECK struct error *tasks_learn_names(struct dat_reader *reader, const struct kind *kind,
					   struct bytes payload);

/* scan.c */
MUST_CHECK struct error *scan_rings(struct reader *base);

/* entries.c */
bool list_entries(const struct extent *extent, u32 kinds, struct refs *refs);
bool decode_entry(const struct ref *ref, struct record *record);
u64 call_duration(const struct kind *kind, struct bytes payload);

static inline const struct kind *kind_find(const struct instance *instance, u16 id)
{
	return instance->kinds[id >> 8] ? instance->kinds[id >> 8][id & 0xff] : NULL;
}

static inline u64 field_number(const struct trace_field *field, struct bytes payload)
{
	return field ? trace_field_value(field, payload).number : 0;
}

static inline u32 entry_length(size_t payload_size)
{
	return (u32)(sizeof(struct entry) + round_up(payload_size, 8));
}

static inline struct bytes entry_payload(const struct entry *entry)
{
	return (struct bytes){(const u8 *)(entry + 1), entry->size};
}
