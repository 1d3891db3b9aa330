#include "binary/dwarf/forms.h"

/* How a value is stored, where that is not simply its number of bytes. */
enum storage {
	NO_BYTES = 32,
	AN_ADDRESS,
	AN_OFFSET,
	A_VARINT,
	A_STRING,
	A_BLOCK,
};

struct form {
	u8 storage; /* 0: the form is unknown */
	u8 kind;
	u8 length_size; /* of a block; 0 for a varint */
};

static const struct form standard_forms[] = {
	[DW_FORM_addr] = {AN_ADDRESS, VALUE_ADDRESS},
	[DW_FORM_addrx] = {A_VARINT, VALUE_ADDRESS_INDEX},
	[DW_FORM_addrx1] = {1, VALUE_ADDRESS_INDEX},
	[DW_FORM_addrx2] = {2, VALUE_ADDRESS_INDEX},
	[DW_FORM_addrx3] = {3, VALUE_ADDRESS_INDEX},
	[DW_FORM_addrx4] = {4, VALUE_ADDRESS_INDEX},
	[DW_FORM_block] = {A_BLOCK},
	[DW_FORM_block1] = {A_BLOCK, .length_size = 1},
	[DW_FORM_block2] = {A_BLOCK, .length_size = 2},
	[DW_FORM_block4] = {A_BLOCK, .length_size = 4},
	[DW_FORM_data1] = {1, VALUE_NUMBER},
	[DW_FORM_data2] = {2, VALUE_NUMBER},
	[DW_FORM_data4] = {4, VALUE_NUMBER},
	[DW_FORM_data8] = {8, VALUE_NUMBER},
	[DW_FORM_data16] = {16},
	[DW_FORM_exprloc] = {A_BLOCK},
	[DW_FORM_flag] = {1},
	[DW_FORM_flag_present] = {NO_BYTES},
	[DW_FORM_implicit_const] = {NO_BYTES, VALUE_NUMBER},
	[DW_FORM_line_strp] = {AN_OFFSET, VALUE_LINE_STRING_OFFSET},
	[DW_FORM_loclistx] = {A_VARINT},
	[DW_FORM_ref1] = {1, VALUE_UNIT_REFERENCE},
	[DW_FORM_ref2] = {2, VALUE_UNIT_REFERENCE},
	[DW_FORM_ref4] = {4, VALUE_UNIT_REFERENCE},
	[DW_FORM_ref8] = {8, VALUE_UNIT_REFERENCE},
	[DW_FORM_ref_addr] = {AN_OFFSET, VALUE_FILE_REFERENCE},
	[DW_FORM_ref_sig8] = {8},
	[DW_FORM_ref_sup4] = {4, VALUE_SUPPLEMENT_REFERENCE},
	[DW_FORM_ref_sup8] = {8, VALUE_SUPPLEMENT_REFERENCE},
	[DW_FORM_ref_udata] = {A_VARINT, VALUE_UNIT_REFERENCE},
	[DW_FORM_rnglistx] = {A_VARINT, VALUE_RANGES_INDEX},
	[DW_FORM_sdata] = {A_VARINT, VALUE_NUMBER}, /* nothing that is read here is negative */
	[DW_FORM_sec_offset] = {AN_OFFSET, VALUE_NUMBER},
	[DW_FORM_string] = {A_STRING, VALUE_STRING},
	[DW_FORM_strp] = {AN_OFFSET, VALUE_STRING_OFFSET},
	[DW_FORM_strp_sup] = {AN_OFFSET, VALUE_SUPPLEMENT_STRING},
	[DW_FORM_strx] = {A_VARINT, VALUE_STRING_INDEX},
	[DW_FORM_strx1] = {1, VALUE_STRING_INDEX},
	[DW_FORM_strx2] = {2, VALUE_STRING_INDEX},
	[DW_FORM_strx3] = {3, VALUE_STRING_INDEX},
	[DW_FORM_strx4] = {4, VALUE_STRING_INDEX},
	[DW_FORM_udata] = {A_VARINT, VALUE_NUMBER},
};

static inline struct form describe(u64 form, const struct encoding *encoding)
{
	switch (form) {
	case DW_FORM_GNU_addr_index:
		return standard_forms[DW_FORM_addrx];
	case DW_FORM_GNU_str_index:
		return standard_forms[DW_FORM_strx];
	case DW_FORM_GNU_strp_alt:
		return standard_forms[DW_FORM_strp_sup];
	case DW_FORM_GNU_ref_alt:
		return (struct form){AN_OFFSET, VALUE_SUPPLEMENT_REFERENCE};
	case DW_FORM_ref_addr:
		return encoding->version == 2 ? (struct form){AN_ADDRESS, VALUE_FILE_REFERENCE}
					      : standard_forms[form];
	default:
		return form < COUNT_OF(standard_forms) ? standard_forms[form] : (struct form){0};
	}
}

static inline int size_of(struct form form, const struct encoding *encoding)
{
	if (form.storage == AN_ADDRESS)
		return encoding->address_size;
	if (form.storage == AN_OFFSET)
		return encoding->offset_size;
	if (form.storage == NO_BYTES)
		return 0;
	return form.storage && form.storage < NO_BYTES ? form.storage : SIZE_VARIES;
}

int form_size(u64 form, const struct encoding *encoding)
{
	return size_of(describe(form, encoding), encoding);
}

static u64 read_fixed(struct cursor *cursor, size_t size)
{
	if (size == 3) {
		u64 first = cursor_u8(cursor), rest = cursor_u16(cursor);

		return cursor->big_endian ? first << 16 | rest : rest << 8 | first;
	}
	if (size && size <= sizeof(u64))
		return cursor_sized(cursor, size);
	cursor_skip(cursor, size);
	return 0;
}

struct value form_read(struct cursor *cursor, u64 form, const struct encoding *encoding)
{
	struct form how =
		describe(form == DW_FORM_indirect ? cursor_varint(cursor) : form, encoding);
	struct value value = {how.kind};
	int size = size_of(how, encoding);

	if (size != SIZE_VARIES)
		value.number = read_fixed(cursor, (size_t)size);
	else if (how.storage == A_VARINT)
		value.number = cursor_varint(cursor);
	else if (how.storage == A_STRING)
		value.string = cursor_string(cursor);
	else if (how.storage == A_BLOCK)
		cursor_skip(cursor, how.length_size ? cursor_sized(cursor, how.length_size)
						    : cursor_varint(cursor));
	else
		cursor_fail(cursor);
	return value;
}

struct cursor take_contribution(struct cursor *section, u8 *offset_size)
{
	u64 length = cursor_u32(section);

	*offset_size = length == UINT32_MAX ? 8 : 4;
	if (length == UINT32_MAX)
		length = cursor_u64(section);
	return cursor_over(cursor_bytes(section, length), section->big_endian);
}
