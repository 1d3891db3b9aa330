#include "binary/dwarf/ranges.h"

static struct cursor find_list(const struct unit *unit, struct value ranges)
{
	u64 base = unit->range_lists_base, offset = ranges.number;

	if (unit->encoding.version < 5)
		return dwarf_section_at(unit->skeleton ? unit->skeleton->file : unit->file,
					SECTION_RANGES, unit->ranges_base + offset);
	if (ranges.kind == VALUE_RANGES_INDEX)
		offset = base + dwarf_table_item(unit->file, SECTION_RNGLISTS, base, ranges.number,
						 unit->encoding.offset_size);
	return dwarf_section_at(unit->file, SECTION_RNGLISTS, offset);
}

struct range_walk ranges_of(const struct unit *unit, const struct entry *entry,
			    struct code_bounds code, u64 *allowance)
{
	struct range_walk walk = {.unit = unit, .code = code, .base = unit->base_address};

	walk.allowance = allowance;
	if (entry->ranges.kind) {
		walk.list = find_list(unit, entry->ranges);
	} else {
		walk.is_single = true;
		walk.start = unit_address(unit, entry->low_pc);
		walk.end = entry->high_pc.kind == VALUE_NUMBER ? walk.start + entry->high_pc.number
							       : unit_address(unit, entry->high_pc);
	}
	return walk;
}

static u64 take_address(struct range_walk *walk)
{
	return cursor_sized(&walk->list, walk->unit->encoding.address_size);
}

static u64 take_indexed_address(struct range_walk *walk)
{
	return unit_address(walk->unit,
			    (struct value){VALUE_ADDRESS_INDEX, {cursor_varint(&walk->list)}});
}

static void set_base(struct range_walk *walk, u64 base)
{
	walk->base = base;
	walk->is_base_dropped = !is_code_address(walk->code, base);
}

static void set_from_base(struct range_walk *walk, u64 start, u64 end)
{
	if (walk->is_base_dropped)
		return;
	walk->start = walk->base + start;
	walk->end = walk->base + end;
}

/* These two read one item of a list, which need not be a range; false at its end. */
static bool read_pair(struct range_walk *walk)
{
	u64 all_ones = UINT64_MAX >> (64 - 8 * walk->unit->encoding.address_size);
	u64 start = take_address(walk), end = take_address(walk);

	if (start != all_ones) {
		set_from_base(walk, start, end);
	} else if (end) {
		set_base(walk, end);
	} else {
		/* This is how LLVM goes back to absolute addresses. */
		walk->base = 0;
		walk->is_base_dropped = false;
	}
	return start || end;
}

static bool read_tagged(struct range_walk *walk)
{
	struct cursor *list = &walk->list;
	u8 kind = cursor_u8(list);
	bool is_indexed = kind < DW_RLE_offset_pair;

	if (kind == DW_RLE_end_of_list || kind > DW_RLE_start_length)
		return false;
	if (kind == DW_RLE_offset_pair) {
		u64 start = cursor_varint(list);

		set_from_base(walk, start, cursor_varint(list));
		return true;
	}

	u64 first = is_indexed ? take_indexed_address(walk) : take_address(walk);

	if (kind == DW_RLE_base_addressx || kind == DW_RLE_base_address) {
		set_base(walk, first);
		return true;
	}
	walk->start = first;
	if (kind == DW_RLE_startx_length || kind == DW_RLE_start_length)
		walk->end = first + cursor_varint(list);
	else
		walk->end = is_indexed ? take_indexed_address(walk) : take_address(walk);
	return true;
}

static bool holds_code(const struct range_walk *walk)
{
	return is_code_address(walk->code, walk->start) && walk->start < walk->end;
}

bool ranges_next(struct range_walk *walk)
{
	if (walk->is_single) {
		walk->is_single = false;
		return holds_code(walk);
	}
	while (cursor_left(&walk->list) && *walk->allowance) {
		--*walk->allowance;
		walk->start = walk->end = 0;
		if (!(walk->unit->encoding.version < 5 ? read_pair(walk) : read_tagged(walk)))
			cursor_fail(&walk->list);
		if (!walk->list.overrun && holds_code(walk))
			return true;
	}
	return false;
}

bool ranges_add(struct symbols *map, struct range_walk walk, const void *item)
{
	while (ranges_next(&walk))
		if (!symbols_add_item(map, walk.start, walk.end - walk.start, item))
			return false;
	return true;
}
