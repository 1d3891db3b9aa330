/* Writes protocol buffers into a text. Fields are given by their numbers in the schema. */
#pragma once

#include "base/text.h"

/* An item of a packed field. */
void proto_varint(struct text *out, u64 value);
/* Any integer, bool or enum. A negative number must come extended to 64 bits. */
void proto_number(struct text *out, unsigned field, u64 value);
void proto_bytes(struct text *out, unsigned field, struct bytes value);
/* Escapes the text, since readers refuse strings that are not UTF-8. */
void proto_string(struct text *out, unsigned field, struct bytes raw);

/* What is written between these two is a nested message, a packed field or a string. */
size_t proto_begin(struct text *out, unsigned field);
void proto_end(struct text *out, size_t begun);
