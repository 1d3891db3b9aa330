/* The forms in which DWARF stores a value. */
#pragma once

#include <dwarf.h>

#include "base/cursor.h"

/* What the header of a unit or a line table says about the sizes of its values. */
struct encoding {
	u16 version;
	u8 address_size, offset_size;
};

/* Forms that differ only in size are of one kind. */
enum value_kind {
	VALUE_NONE, /* absent, or of no use here */
	VALUE_NUMBER,
	VALUE_ADDRESS,
	VALUE_ADDRESS_INDEX,
	VALUE_RANGES_INDEX,
	VALUE_STRING,
	VALUE_STRING_INDEX,
	VALUE_STRING_OFFSET,
	VALUE_LINE_STRING_OFFSET,
	VALUE_SUPPLEMENT_STRING,
	VALUE_UNIT_REFERENCE,
	VALUE_FILE_REFERENCE,
	VALUE_SUPPLEMENT_REFERENCE,
};

struct value {
	enum value_kind kind;
	union {
		u64 number;
		const char *string; /* of VALUE_STRING */
	};
};

enum { SIZE_VARIES = -1 };

/* In bytes, or SIZE_VARIES. */
int form_size(u64 form, const struct encoding *encoding);
/* An unknown form fails the cursor, since nothing after it can be found. */
struct value form_read(struct cursor *cursor, u64 form, const struct encoding *encoding);

/* Takes a length and that many bytes, and tells from the length whether offsets have 64 bits. */
struct cursor take_contribution(struct cursor *section, u8 *offset_size);
