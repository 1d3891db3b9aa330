#include "base/protobuf.h"

#include "base/escape.h"

enum { WIRE_VARINT = 0, WIRE_LENGTH = 2, LONGEST_VARINT = 10 };

static size_t store_varint(char *at, u64 value)
{
	size_t size = 0;

	for (; value >= 0x80; value >>= 7)
		at[size++] = (char)(value | 0x80);
	at[size++] = (char)value;
	return size;
}

void proto_varint(struct text *out, u64 value)
{
	if (text_reserve(out, LONGEST_VARINT))
		out->length += store_varint(out->data + out->length, value);
}

void proto_number(struct text *out, unsigned field, u64 value)
{
	proto_varint(out, field << 3 | WIRE_VARINT);
	proto_varint(out, value);
}

void proto_bytes(struct text *out, unsigned field, struct bytes value)
{
	proto_varint(out, field << 3 | WIRE_LENGTH);
	proto_varint(out, value.size);
	if (value.size)
		text_add(out, value.data, value.size);
}

void proto_string(struct text *out, unsigned field, struct bytes raw)
{
	size_t string = proto_begin(out, field);

	text_escaped(out, raw);
	proto_end(out, string);
}

/* Most lengths take one byte. For a longer one, the content moves up. */
size_t proto_begin(struct text *out, unsigned field)
{
	proto_bytes(out, field, (struct bytes){0});
	return out->length;
}

void proto_end(struct text *out, size_t begun)
{
	if (out->failed || !text_reserve(out, LONGEST_VARINT))
		return;

	size_t length = out->length - begun;
	char prefix[LONGEST_VARINT];
	size_t more = store_varint(prefix, length) - 1;

	if (more) {
		memmove(out->data + begun + more, out->data + begun, length);
		memcpy(out->data + begun, prefix + 1, more);
		out->length += more;
	}
	out->data[begun - 1] = prefix[0];
}
