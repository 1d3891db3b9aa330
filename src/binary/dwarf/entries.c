#include "binary/dwarf/entries.h"

/* Compilers number abbreviations from 1 without gaps, and give each some ten attributes. */
enum { CODE_LIMIT = 1 << 16, LARGEST_GAP = 256, ATTRIBUTE_LIMIT = 256 };

struct attribute {
	u64 name, form;
	s64 constant;
};

static inline bool next_attribute(struct cursor *table, struct attribute *attribute)
{
	attribute->name = cursor_varint(table);
	attribute->form = cursor_varint(table);
	attribute->constant =
		attribute->form == DW_FORM_implicit_const ? cursor_signed_varint(table) : 0;
	return attribute->form;
}

static bool may_have_methods(u16 tag)
{
	return tag == DW_TAG_enumeration_type || tag == DW_TAG_structure_type ||
	       tag == DW_TAG_union_type;
}

static bool may_hold_other_code(u16 tag)
{
	return !may_have_methods(tag) && tag != DW_TAG_array_type &&
	       tag != DW_TAG_subroutine_type && tag != DW_TAG_call_site &&
	       tag != DW_TAG_GNU_call_site;
}

/* Needs room for the steps. */
static void plan_steps(struct abbreviations *table, struct cursor *content,
		       struct abbreviation *abbreviation)
{
	bool may_leap = abbreviation->has_children && !may_hold_other_code(abbreviation->tag);
	struct attribute attribute;
	u16 fixed_bytes = 0;

	for (size_t count = 1; next_attribute(content, &attribute); count++) {
		int size = form_size(attribute.form, &table->encoding);

		if (count == ATTRIBUTE_LIMIT || attribute.form > UINT16_MAX) {
			cursor_fail(content);
			break;
		}
		if (attribute.name == DW_AT_low_pc || attribute.name == DW_AT_ranges)
			abbreviation->has_code = true;
		abbreviation->leaps = may_leap && attribute.name == DW_AT_sibling;
		if (size != SIZE_VARIES && !abbreviation->leaps) {
			fixed_bytes += size;
			continue;
		}
		table->steps.items[table->steps.count++] =
			(struct step){fixed_bytes, (u16)attribute.form};
		fixed_bytes = 0;
	}
	table->steps.items[table->steps.count++] = (struct step){fixed_bytes};
}

bool abbreviations_read(struct abbreviations *table, struct cursor content,
			const struct encoding *encoding)
{
	/* Only tables that were written by hand have gaps. */
	size_t code_limit = MIN(CODE_LIMIT, LARGEST_GAP + cursor_left(&content));

	*table = (struct abbreviations){.end = content.end, .encoding = *encoding};
	for (u64 code; (code = cursor_varint(&content)) && code < code_limit;) {
		struct abbreviation abbreviation = {.first_step = (u32)table->steps.count};

		while (table->by_code.count <= code)
			if (!VECTOR_PUSH(&table->by_code, (struct abbreviation){0}))
				return false;
		if (!VECTOR_RESERVE(&table->steps, ATTRIBUTE_LIMIT))
			return false;
		abbreviation.tag = (u16)cursor_varint(&content);
		abbreviation.has_children = cursor_u8(&content);
		abbreviation.may_have_methods = may_have_methods(abbreviation.tag);
		abbreviation.attributes = content.at;
		plan_steps(table, &content, &abbreviation);
		if (content.overrun || table->by_code.items[code].attributes)
			break;
		table->by_code.items[code] = abbreviation;
	}
	return true;
}

void abbreviations_free(struct abbreviations *table)
{
	VECTOR_FREE(&table->by_code);
	VECTOR_FREE(&table->steps);
}

static struct value *place_of(struct entry *entry, u64 attribute)
{
	switch (attribute) {
	case DW_AT_name:
		return &entry->name;
	case DW_AT_linkage_name:
	case DW_AT_MIPS_linkage_name:
		return &entry->linkage_name;
	case DW_AT_abstract_origin:
	case DW_AT_specification:
		return &entry->origin;
	case DW_AT_low_pc:
		return &entry->low_pc;
	case DW_AT_high_pc:
		return &entry->high_pc;
	case DW_AT_ranges:
		return &entry->ranges;
	case DW_AT_call_file:
		return &entry->call_file;
	case DW_AT_call_line:
		return &entry->call_line;
	case DW_AT_language:
		return &entry->language;
	case DW_AT_comp_dir:
		return &entry->directory;
	case DW_AT_stmt_list:
		return &entry->line_table;
	case DW_AT_addr_base:
	case DW_AT_GNU_addr_base:
		return &entry->addresses_base;
	case DW_AT_str_offsets_base:
		return &entry->strings_base;
	case DW_AT_rnglists_base:
		return &entry->range_lists_base;
	case DW_AT_dwo_name:
	case DW_AT_GNU_dwo_name:
		return &entry->split_name;
	case DW_AT_GNU_dwo_id:
		return &entry->split_id;
	case DW_AT_GNU_ranges_base:
		return &entry->split_ranges_base;
	default:
		return NULL;
	}
}

static void read_values(struct cursor *info, struct cursor attributes,
			const struct encoding *encoding, struct entry *entry)
{
	*entry = (struct entry){0};
	for (struct attribute attribute; next_attribute(&attributes, &attribute);) {
		struct value value = form_read(info, attribute.form, encoding);
		struct value *place = place_of(entry, attribute.name);

		if (attribute.form == DW_FORM_implicit_const)
			value.number = (u64)attribute.constant;
		if (place)
			*place = value;
	}
}

void entry_read(struct cursor *info, const struct abbreviations *table,
		const struct abbreviation *abbreviation, struct entry *entry)
{
	read_values(info, (struct cursor){abbreviation->attributes, table->end}, &table->encoding,
		    entry);
}

bool entry_read_alone(struct cursor *info, struct cursor table, const struct encoding *encoding,
		      struct entry *entry)
{
	u64 wanted = cursor_varint(info);

	for (u64 code; (code = cursor_varint(&table));) {
		cursor_varint(&table); /* tag */
		cursor_u8(&table);     /* whether it has children */
		if (code == wanted) {
			read_values(info, table, encoding, entry);
			return !info->overrun;
		}
		for (struct attribute attribute; next_attribute(&table, &attribute);)
			continue;
	}
	return false;
}
