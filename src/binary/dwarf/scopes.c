#include "binary/dwarf/scopes.h"

enum { NESTING_LIMIT = 512, REFERENCE_LIMIT = 16 };

/* A function, real or inlined, among whose children the walk is. */
struct level {
	const struct scope *scope;
	size_t depth;
	bool has_code;
};

struct tree_walk {
	struct scopes *scopes;
	const struct abbreviations *table;
	struct code_bounds code;
	struct cursor info;
	u64 allowance; /* of ranges */
	size_t depth;
	struct level *level;
	struct level levels[NESTING_LIMIT];
};

static struct range_walk entry_ranges(struct tree_walk *walk, const struct entry *entry)
{
	return ranges_of(walk->scopes->unit, entry, walk->code, &walk->allowance);
}

static struct scope *add_scope(struct tree_walk *walk, const struct entry *entry)
{
	struct scopes *scopes = walk->scopes;
	struct scope *scope = ARENA_NEW(&scopes->by_address.arena, struct scope);

	if (!scope)
		return NULL;
	*scope = (struct scope){walk->level->scope, entry->origin, (u32)entry->call_file.number,
				(u32)entry->call_line.number, scopes->count++};
	return ranges_add(&scopes->by_address, entry_ranges(walk, entry), scope) ? scope : NULL;
}

static bool enter_function(struct tree_walk *walk, const struct abbreviation *abbreviation)
{
	struct level level = {.depth = walk->depth};
	struct entry entry;

	entry_read(&walk->info, walk->table, abbreviation, &entry);
	if (abbreviation->tag == DW_TAG_subprogram) {
		struct range_walk ranges = entry_ranges(walk, &entry);

		level.has_code = ranges_next(&ranges);
	} else {
		level.has_code = true;
		level.scope = add_scope(walk, &entry);
		if (!level.scope)
			return false;
	}
	if (!abbreviation->has_children)
		return true;
	if (walk->level == &walk->levels[NESTING_LIMIT - 1])
		cursor_fail(&walk->info);
	else
		*++walk->level = level;
	walk->depth++;
	return true;
}

static bool is_of_interest(const struct tree_walk *walk, const struct abbreviation *abbreviation)
{
	if (abbreviation->tag == DW_TAG_subprogram)
		return abbreviation->has_code && abbreviation->has_children;
	return abbreviation->tag == DW_TAG_inlined_subroutine && walk->level->has_code;
}

static void pass(struct tree_walk *walk, const struct abbreviation *abbreviation)
{
	struct value sibling = entry_skip(&walk->info, walk->table, abbreviation);
	const struct unit *unit = walk->scopes->unit;
	u64 here = (u64)(walk->info.at - unit->content.data);
	bool leaps = abbreviation->leaps && (unit->is_c || !abbreviation->may_have_methods);

	if (leaps && sibling.kind == VALUE_UNIT_REFERENCE && sibling.number > here)
		cursor_skip(&walk->info, sibling.number - here);
	else
		walk->depth += abbreviation->has_children;
}

static bool walk_tree(struct tree_walk *walk)
{
	while (cursor_left(&walk->info)) {
		u64 code = cursor_varint(&walk->info);
		const struct abbreviation *abbreviation = abbreviation_of(walk->table, code);

		if (!abbreviation) {
			if (code || walk->depth <= 1)
				break;
			if (--walk->depth == walk->level->depth)
				walk->level--;
		} else if (!is_of_interest(walk, abbreviation)) {
			pass(walk, abbreviation);
		} else if (!enter_function(walk, abbreviation)) {
			return false;
		}
	}
	return true;
}

void scopes_read(struct scopes *scopes, const struct unit *unit, struct code_bounds code)
{
	struct tree_walk walk = {scopes,
				 unit_abbreviations(unit),
				 code,
				 unit_content_at(unit, unit->header_size),
				 range_allowance(unit->content.size),
				 .level = walk.levels};

	*scopes = (struct scopes){unit};
	if (!files_note_memory(unit->file->files,
			       walk_tree(&walk) && symbols_finish_as_log(&scopes->by_address)))
		scopes_free(scopes);
}

void scopes_free(struct scopes *scopes)
{
	symbols_free(&scopes->by_address);
}

/* Gives the unit of the entry that it read, or NULL. */
static const struct unit *follow(const struct unit *unit, struct value reference,
				 struct entry *entry)
{
	u64 offset = reference.number;

	if (reference.kind == VALUE_FILE_REFERENCE)
		unit = dwarf_file_unit_at(unit->file, &offset);
	else if (reference.kind == VALUE_SUPPLEMENT_REFERENCE)
		unit = dwarf_file_unit_at(unit->file->supplement, &offset);
	else if (reference.kind != VALUE_UNIT_REFERENCE)
		return NULL;
	return unit && unit_read_entry(unit, offset, entry) ? unit : NULL;
}

const char *scope_name(const struct scopes *scopes, const struct scope *scope)
{
	struct entry entry = {.origin = scope->origin};
	const struct unit *unit = scopes->unit;
	const char *name = NULL;

	for (int i = 0; i < REFERENCE_LIMIT && (unit = follow(unit, entry.origin, &entry)); i++) {
		const char *linkage_name = unit_string(unit, entry.linkage_name);

		if (linkage_name)
			return linkage_name;
		if (!name)
			name = unit_string(unit, entry.name);
	}
	return name;
}
