/* Where a payload holds each of its fields, and as what. */
#pragma once

#include "base/arena.h"
#include "tracepoint/c_type.h"
#include "tracepoint/lexer.h"
#include "tracepoint/tracepoint.h"

struct trace_target {
	bool big_endian;
	u8 long_size;
};

enum field_place {
	FIELD_FIXED,
	FIELD_TRAILING, /* from its offset to the end of the payload */
	FIELD_DATA_LOC, /* a word holds the length and the offset of the content */
	FIELD_REL_LOC,	/* likewise, with an offset from the end of that word */
};

struct trace_field {
	const char *name;
	u32 offset, size;
	enum field_place place;
	enum trace_value_kind kind;
	struct c_type type; /* of the number, or of each item */
	u8 swapped_size;    /* of the items that a change of byte order reverses */
	bool big_endian;
	bool is_common;
	bool points_to_text;
};

struct trace_fields {
	struct trace_field *items;
	size_t count;
};

/* Reads the `field:` lines of a format, and passes over bad ones. False when memory runs out. */
MUST_CHECK bool fields_parse(struct trace_fields *fields, struct bytes text,
			     struct trace_target target, struct arena *arena);
const struct trace_field *fields_find(const struct trace_fields *fields, struct bytes name);

static inline bool field_is_number(const struct trace_field *field)
{
	return field->kind != TRACE_STRING && field->kind != TRACE_ARRAY;
}

static inline bool field_is_present(const struct trace_field *field, struct bytes payload)
{
	return (u64)field->offset + field->size <= payload.size;
}

static inline u64 load_typed(const u8 *at, struct c_type type, bool big_endian)
{
	return c_convert(load_sized(at, type.size, big_endian), type);
}

/* The field must be a number, and present. */
static inline u64 field_number(const struct trace_field *field, struct bytes payload)
{
	return load_typed(payload.data + field->offset, field->type, field->big_endian);
}

/* As much of a field's content as the payload holds. */
struct bytes field_bytes(const struct trace_field *field, struct bytes payload);
/* Appends `name=value`, after a blank if `text` has grown since `start`. */
void field_print_pair(const struct trace_field *field, struct bytes payload, size_t start,
		      struct text *text);

/* A damaged format can show the same bytes over and over. No real event comes near this size. */
static inline bool is_overlong(const struct text *text, size_t start)
{
	return text->length - start > KIB(256);
}
