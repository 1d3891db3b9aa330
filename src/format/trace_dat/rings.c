/* Where the rings lie in the file, and their pages, a few at a time. */
#include "format/trace_dat/private.h"

/* These pages stay in the cache while they are taken apart. */
#define PIECE_SIZE KIB(64)
/* trace-cmd puts ten pages into a chunk. */
#define CHUNK_LIMIT MIB(64)

enum { SMALLEST_PAGE = 64, INSTANCE_LIMIT = 4096, CHUNK_MAGIC_SIZE = 4 };

struct error *instance_add(struct dat_reader *reader, const char *name, u32 page_size,
			   bool compressed, struct instance **result)
{
	if (page_size < SMALLEST_PAGE || page_size > PAGE_SIZE_LIMIT)
		return error_new(ERROR_DAMAGED, "a ring buffer's page cannot have %u bytes",
				 page_size);
	if (++reader->instance_count > INSTANCE_LIMIT)
		return error_new(ERROR_FAILED, "it has more than %d instances", INSTANCE_LIMIT);
	TRY_ALLOC(*result = ARENA_NEW(&reader->base.recording->arena, struct instance));
	**result = (struct instance){name, page_size, compressed};
	return NULL;
}

struct error *ring_add(struct dat_reader *reader, struct instance *instance, s32 cpu, u64 offset,
		       u64 size)
{
	u64 file_size = reader->base.input.size;
	/* A compressed ring's size leaves out the count of chunks before them. */
	u64 start = add_saturating(offset, instance->compressed ? CHUNK_COUNT_SIZE : 0);
	struct ring ring = {instance, cpu, MIN(start, file_size), add_saturating(start, size)};

	if (!size)
		return NULL;
	if (add_saturating(offset, size) > file_size)
		dat_note_cut(reader, "before the end of the CPUs' data");
	if (ring.end > file_size) {
		ring.end = file_size;
		if (!instance->compressed)
			ring.end -= (ring.end - ring.at) % instance->page_size;
	}
	TRY_ALLOC(VECTOR_PUSH(&reader->rings, ring));
	return NULL;
}

static int compare_rings(const void *a, const void *b)
{
	const struct ring *left = a, *right = b;

	return left->at != right->at ? COMPARE(left->at, right->at)
				     : COMPARE(left->cpu, right->cpu);
}

struct error *rings_prepare(struct dat_reader *reader)
{
	VECTOR_SORT(&reader->rings, compare_rings);
	for (size_t i = 0; i < reader->rings.count; i++) {
		struct ring *ring = &reader->rings.items[i];

		if (i + 1 < reader->rings.count && ring->end > ring[1].at) {
			reader_damage(&reader->base,
				      "at offset %" PRIu64 ": two CPUs' data overlap", ring[1].at);
			ring->end = ring[1].at;
		}
		reader->base.bytes_total += ring->end - ring->at;
		TRY_ALLOC(heap_push(&reader->behind, (struct heap_entry){0, i, ring}));
	}
	return NULL;
}

static struct error *read_plain(struct dat_reader *reader, struct ring *ring, struct bytes *pages)
{
	size_t size =
		(size_t)MIN(round_up(PIECE_SIZE, ring->instance->page_size), ring->end - ring->at);

	TRY_ALLOC(VECTOR_RESERVE(&reader->pages, size + 1));
	TRY(dat_read(reader, ring->at, reader->pages.items, size));
	ring->at += size;
	*pages = (struct bytes){reader->pages.items, size};
	return NULL;
}

struct chunk {
	u32 packed_size, size;
};

/* Whether `header`, which lies at `offset`, can be that of a chunk. */
static bool chunk_fits(const struct dat_reader *reader, const struct ring *ring, const u8 *header,
		       u64 offset, struct chunk *chunk)
{
	chunk->packed_size = load_u32(header, reader->header.big_endian);
	chunk->size = load_u32(header + 4, reader->header.big_endian);
	return chunk->size && chunk->size <= CHUNK_LIMIT && chunk->packed_size <= CHUNK_LIMIT &&
	       offset + CHUNK_HEADER_SIZE + chunk->packed_size <= ring->end;
}

static struct error *read_chunk(struct dat_reader *reader, struct ring *ring, struct bytes *pages)
{
	u8 header[CHUNK_HEADER_SIZE];
	struct chunk chunk;

	TRY(dat_read(reader, ring->at, header, sizeof(header)));
	if (!chunk_fits(reader, ring, header, ring->at, &chunk))
		return error_new(ERROR_DAMAGED, "its sizes are impossible");
	TRY_ALLOC(VECTOR_RESERVE(&reader->packed, chunk.packed_size + 1) &&
		  VECTOR_RESERVE(&reader->pages, chunk.size));
	TRY(dat_read(reader, ring->at + sizeof(header), reader->packed.items, chunk.packed_size));
	TRY(dat_decompress(reader, (struct bytes){reader->packed.items, chunk.packed_size},
			   reader->pages.items, chunk.size));
	ring->at += sizeof(header) + chunk.packed_size;
	*pages = (struct bytes){reader->pages.items, chunk.size};
	return NULL;
}

static bool begins_stream(const struct dat_reader *reader, const u8 *start)
{
	/* zlib has no magic, but a method and a check. */
	if (reader->compression == &compression_deflate)
		return (start[0] & 0xf) == 8 && load_u16(start, true) % 31 == 0;
	return compression_by_magic((struct bytes){start, CHUNK_MAGIC_SIZE}) == &compression_zstd;
}

/* A damaged chunk's size cannot be trusted, so this searches for what looks like the next. */
static struct error *find_next_chunk(struct dat_reader *reader, struct ring *ring)
{
	const size_t needed = CHUNK_HEADER_SIZE + CHUNK_MAGIC_SIZE;
	u8 window[KIB(4)];
	struct chunk chunk;

	for (ring->at++; ring->end - ring->at >= needed;) {
		size_t size = (size_t)MIN(sizeof(window), ring->end - ring->at);

		TRY(dat_read(reader, ring->at, window, size));
		for (size_t i = 0; i + needed <= size; i++, ring->at++)
			if (chunk_fits(reader, ring, window + i, ring->at, &chunk) &&
			    chunk.size % ring->instance->page_size == 0 &&
			    begins_stream(reader, window + i + CHUNK_HEADER_SIZE))
				return NULL;
	}
	ring->at = ring->end;
	return NULL;
}

static struct error *read_compressed(struct dat_reader *reader, struct ring *ring,
				     struct bytes *pages)
{
	u64 offset = ring->at;

	if (ring->end - offset < CHUNK_HEADER_SIZE) {
		ring->at = ring->end;
		return NULL;
	}

	struct error *error = read_chunk(reader, ring, pages);

	if (!error || error->kind != ERROR_DAMAGED)
		return error;

	struct error *failure = find_next_chunk(reader, ring);
	bool is_the_cut = reader->base.early_end && ring->at == reader->base.input.size;

	if (!is_the_cut)
		reader_damage(&reader->base, "at offset %" PRIu64 ": skipped a damaged chunk: %s",
			      offset, error->message);
	error_free(error);
	return failure;
}

struct error *ring_read(struct dat_reader *reader, struct ring *ring, struct bytes *pages)
{
	u64 start = ring->at;

	*pages = (struct bytes){0};
	TRY((ring->instance->compressed ? read_compressed : read_plain)(reader, ring, pages));
	reader->base.bytes_done += ring->at - start;
	reader->base.bytes_scanned += MAX(pages->size, ring->at - start);
	return NULL;
}
