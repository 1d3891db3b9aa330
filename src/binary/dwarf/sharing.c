#include "binary/dwarf/sharing.h"

#include "binary/dwarf/units.h"

/* Real tables do not overlap, but a few damaged offsets must not cut a good table short. */
enum { MOST_OVERLAPS = 32 };

struct claim {
	u64 offset;
	u32 encoding; /* the same bytes mean something else in another */
	struct unit *unit;
};

static struct claim claim_of(struct unit *unit, enum table_kind kind)
{
	struct encoding sizes = unit->encoding;

	return (struct claim){
		unit->tables[kind].offset,
		(u32)sizes.version << 16 | sizes.address_size << 8 | sizes.offset_size, unit};
}

static int compare_tables(const struct claim *a, const struct claim *b)
{
	return COMPARE(a->offset, b->offset) ?: COMPARE(a->encoding, b->encoding);
}

static int compare_claims(const void *first, const void *second)
{
	const struct claim *a = first, *b = second;

	return compare_tables(a, b) ?: COMPARE(a->unit, b->unit);
}

/* Keeps the first claim to each table, and returns their number. */
static size_t choose_readers(struct claim *claims, size_t count, enum table_kind kind)
{
	size_t kept = 0;

	sort_items(claims, count, sizeof(*claims), compare_claims);
	for (const struct claim *claim = claims; claim < claims + count; claim++) {
		if (!kept || compare_tables(&claims[kept - 1], claim)) {
			claims[kept++] = *claim;
			continue;
		}

		struct unit *reader = claims[kept - 1].unit;

		reader->tables[kind].is_shared = true;
		claim->unit->tables[kind] = reader->tables[kind];
	}
	return kept;
}

void share_tables(struct dwarf_file *file, enum table_kind kind)
{
	struct claim *claims = calloc(file->units.count + 1, sizeof(*claims));
	size_t count = 0;

	if (!files_note_memory(file->files, claims))
		return;
	VECTOR_EACH(&file->units, unit)
		if (unit->tables[kind].room)
			claims[count++] = claim_of(unit, kind);
	count = choose_readers(claims, count, kind);
	for (size_t i = 0; i + MOST_OVERLAPS < count; i++)
		claims[i].unit->tables[kind].room =
			claims[i + MOST_OVERLAPS].offset - claims[i].offset;
	free(claims);
}
