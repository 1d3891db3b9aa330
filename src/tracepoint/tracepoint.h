/*
 * The kernel's descriptions of its trace events, and what they make of a payload: fields and text.
 * All of it comes from the recording, and both descriptions and payloads may be damaged.
 */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/names.h"

/* The formats of one recording. After the last one is added, all calls are thread-safe. */
struct trace_formats;

struct trace_format {
	u64 id;
	const char *system, *name;	  /* not escaped */
	struct trace_format_state *state; /* private to src/tracepoint; parsed on first use */
};

/* NULL when memory runs out. `long_size` is the kernel's. */
struct trace_formats *trace_formats_create(bool big_endian, unsigned long_size);
void trace_formats_destroy(struct trace_formats *formats);

/*
 * Adds the content of an event's `format` file, of which it reads only the name and the id. The
 * text must outlive the set. One without a name or an id gives ERROR_DAMAGED.
 */
MUST_CHECK struct error *trace_formats_add(struct trace_formats *formats, struct bytes system,
					   struct bytes text);
/* Adds the content of `printk_formats`: the constant strings that payloads point to. */
MUST_CHECK struct error *trace_formats_add_strings(struct trace_formats *formats,
						   struct bytes text);
/* NULL if there is none. */
const struct trace_format *trace_formats_find(const struct trace_formats *formats, u64 id);

/* Fields. */

struct trace_field;

enum trace_value_kind {
	TRACE_ABSENT, /* the payload is too short */
	TRACE_SIGNED,
	TRACE_UNSIGNED,
	TRACE_ADDRESS,
	TRACE_STRING,
	TRACE_ARRAY,
};

struct trace_value {
	enum trace_value_kind kind;
	u64 number;	    /* a signed one is extended to 64 bits */
	struct bytes bytes; /* of a string, without its NUL, or of an array */
};

/* Call this before the two below, which cannot tell of a lack of memory. False for that. */
MUST_CHECK bool trace_format_load_fields(const struct trace_format *format);
/* NULL if the format has no such field. The common_ fields count too. */
const struct trace_field *trace_format_field(const struct trace_format *format, const char *name);
/* In the order of the format; NULL past the last. */
const struct trace_field *trace_format_field_at(const struct trace_format *format, size_t index);
struct trace_value trace_field_value(const struct trace_field *field, struct bytes payload);
/* Whether its name says that it holds an address in the kernel's code. */
bool trace_field_points_to_code(const struct trace_field *field);
/* The value alone, escaped, as in `field=value`. */
void trace_field_print(const struct trace_field *field, struct bytes payload, struct text *text);
/* Each field but the common_ ones, as a typed member of the open object. */
void trace_format_json(const struct trace_format *format, struct bytes payload, struct json *json);

/*
 * Reverses the bytes of each number of `payload` in `swapped`, which is a copy of it. False when
 * memory runs out.
 */
MUST_CHECK bool trace_format_swap(const struct trace_format *format, struct bytes payload,
				  u8 *swapped);

/* Text. */

struct trace_symbol {
	const struct name *name; /* NULL: unknown */
	u64 displacement;
};

/* How to name the recording kernel's addresses. */
struct trace_symbols {
	struct trace_symbol (*find)(void *context, u64 address);
	void *context;
};

/*
 * Appends the event as its kernel would print it, escaped and without a last newline. Only stack
 * entries take several lines. A format that cannot be evaluated gives `field=value` pairs.
 */
void trace_format_print(const struct trace_format *format, struct bytes payload,
			const struct trace_symbols *symbols, struct text *text);
/* Whether printing falls back to `field=value` pairs. */
bool trace_format_falls_back(const struct trace_format *format);
