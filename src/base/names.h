/*
 * Names of threads, functions and files, each stored once and escaped once. Two names of one set
 * are equal exactly when their pointers are. Thread-safe.
 */
#pragma once

#include "base/text.h"

struct name {
	const char *raw;       /* as recorded */
	const char *printable; /* safe on a terminal; at least NAME_COPY_SIZE bytes can be read */
	u32 raw_length, printable_length;
};

enum { NAME_COPY_SIZE = 48 };

struct names;

struct names *names_create(void);
void names_destroy(struct names *names);
/* Lives as long as the set. NULL when memory runs out. */
const struct name *names_intern(struct names *names, struct bytes raw);

static inline void text_name(struct text *text, const struct name *name)
{
	/* Most names are short, and a copy of fixed size needs no call. */
	if (name->printable_length <= NAME_COPY_SIZE && text_reserve(text, NAME_COPY_SIZE)) {
		memcpy(text->data + text->length, name->printable, NAME_COPY_SIZE);
		text->length += name->printable_length;
	} else {
		text_add(text, name->printable, name->printable_length);
	}
}

static inline struct bytes name_bytes(const struct name *name)
{
	return (struct bytes){(const u8 *)name->raw, name->raw_length};
}
