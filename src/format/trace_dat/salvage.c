/* Finds the rings in a section of version 7 when the list of them is lost. */
#include "format/trace_dat/private.h"

/* Each of these moves `*at` over one ring. */

static struct error *pass_chunks(struct dat_reader *reader, u64 *at, u64 end)
{
	bool big_endian = reader->header.big_endian;
	u8 word[4];

	TRY(dat_read(reader, *at, word, sizeof(word)));
	*at += CHUNK_COUNT_SIZE;
	for (u32 left = load_u32(word, big_endian); left && *at < end; left--) {
		if (end - *at < CHUNK_HEADER_SIZE) {
			*at = end;
			break;
		}
		TRY(dat_read(reader, *at, word, sizeof(word)));
		*at += CHUNK_HEADER_SIZE + (u64)load_u32(word, big_endian);
	}
	return NULL;
}

/* Nothing marks the end of a plain ring but that the time goes back. */
static struct error *pass_pages(struct dat_reader *reader, u64 *at, u64 end)
{
	u8 word[8];

	for (u64 previous = 0; *at + sizeof(word) <= end; *at += reader->header.page_size) {
		TRY(dat_read(reader, *at, word, sizeof(word)));

		u64 stamp = load_u64(word, reader->header.big_endian);

		if (stamp < previous)
			break;
		previous = stamp;
	}
	return NULL;
}

/*
 * A CPU without events has no ring, so it takes the statistics to tell whose a ring is. Plain
 * rings can run into each other unseen.
 */
static s32 cpu_of_ring(const struct dat_reader *reader, const struct instance *instance,
		       size_t number)
{
	bool certain = !reader->has_instances && !*instance->name &&
		       (instance->compressed || reader->busy_cpus.count == 1);

	return certain && number < reader->busy_cpus.count ? reader->busy_cpus.items[number] : -1;
}

struct error *salvage_rings(struct dat_reader *reader, const struct section *section,
			    unsigned number)
{
	const char *name =
		number ? arena_printf(&reader->base.recording->arena, "instance%u", number) : "";
	u64 end = MIN(add_saturating(section->start, section->size), reader->base.input.size);
	u32 page_size = reader->header.page_size;
	struct instance *instance;

	TRY_ALLOC(name);
	TRY(instance_add(reader, name, page_size, section->compressed, &instance));
	for (u64 at = section->start, count = 0;;) {
		u64 start = at = round_up(at, page_size);

		if (start + CHUNK_COUNT_SIZE + CHUNK_HEADER_SIZE > end)
			return NULL;
		TRY((section->compressed ? pass_chunks : pass_pages)(reader, &at, end));

		u64 size = at - start - (section->compressed ? CHUNK_COUNT_SIZE : 0);

		if (size)
			TRY(ring_add(reader, instance,
				     cpu_of_ring(reader, instance, (size_t)count++), start, size));
	}
}
