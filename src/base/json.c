#include "base/json.h"

#include <math.h>

#include "base/cursor.h"
#include "base/escape.h"

struct text *json_raw(struct json *json, const char *key)
{
	if (json->needs_comma)
		text_char(json->text, ',');
	json->needs_comma = true;
	if (key) {
		text_json_string(json->text, bytes_of(key));
		text_char(json->text, ':');
	}
	return json->text;
}

void json_begin_object(struct json *json, const char *key)
{
	text_char(json_raw(json, key), '{');
	json->needs_comma = false;
}

void json_end_object(struct json *json)
{
	text_char(json->text, '}');
	json->needs_comma = true;
}

void json_begin_array(struct json *json, const char *key)
{
	text_char(json_raw(json, key), '[');
	json->needs_comma = false;
}

void json_end_array(struct json *json)
{
	text_char(json->text, ']');
	json->needs_comma = true;
}

void json_string(struct json *json, const char *key, const char *value)
{
	if (value)
		json_bytes(json, key, bytes_of(value));
	else
		text_put(json_raw(json, key), "null");
}

void json_bytes(struct json *json, const char *key, struct bytes value)
{
	text_json_string(json_raw(json, key), value);
}

void json_name(struct json *json, const char *key, const struct name *value)
{
	if (value)
		json_bytes(json, key, name_bytes(value));
	else
		json_string(json, key, NULL);
}

void json_unsigned(struct json *json, const char *key, u64 value)
{
	text_unsigned(json_raw(json, key), value, 0);
}

void json_optional(struct json *json, const char *key, bool known, u64 value)
{
	if (known)
		json_unsigned(json, key, value);
	else
		json_string(json, key, NULL);
}

void json_signed(struct json *json, const char *key, s64 value)
{
	text_signed(json_raw(json, key), value, 0);
}

void json_bool(struct json *json, const char *key, bool value)
{
	text_put(json_raw(json, key), value ? "true" : "false");
}

void json_decimal(struct json *json, const char *key, double value, int decimals)
{
	if (isfinite(value))
		text_printf(json_raw(json, key), "%.*f", decimals, value);
	else
		json_string(json, key, NULL);
}

void json_hex(struct json *json, const char *key, u64 value)
{
	text_put(json_raw(json, key), "\"0x");
	text_hex(json->text, value, 0);
	text_char(json->text, '"');
}
