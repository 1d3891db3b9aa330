/*
 * Writes compact JSON into a text and keeps track of the commas. `key` is the member's name inside
 * an object, and NULL inside an array or at the top.
 */
#pragma once

#include "base/names.h"

struct json {
	struct text *text;
	bool needs_comma;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Begins a value, and returns the text that the caller must write it to. */
struct text *json_raw(struct json *json, const char *key);

/* A NULL `value` is written as null. */
void json_string(struct json *json, const char *key, const char *value);
void json_bytes(struct json *json, const char *key, struct bytes value);
void json_name(struct json *json, const char *key, const struct name *value);
void json_unsigned(struct json *json, const char *key, u64 value);
void json_optional(struct json *json, const char *key, bool known, u64 value);
void json_signed(struct json *json, const char *key, s64 value);
void json_bool(struct json *json, const char *key, bool value);
void json_decimal(struct json *json, const char *key, double value, int decimals);
/* A string such as "0xffff8000": most readers cannot hold 64 bits in a number. */
void json_hex(struct json *json, const char *key, u64 value);
