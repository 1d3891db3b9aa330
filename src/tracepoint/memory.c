#include "tracepoint/memory.h"

enum { IPV4_SIZE = 4, IPV6_SIZE = 16, MAC_SIZE = 6, UUID_SIZE = 16, MAX_HEX_BYTES = 64 };

/* Whether one of the letters after the first is `letter`. */
static bool has_option(const struct conversion *conversion, char letter)
{
	struct bytes options = bytes_from(conversion->extension, 1);

	return memchr(options.data, letter, options.size);
}

void print_hex_bytes(struct bytes bytes, char separator, struct text *text)
{
	for (size_t i = 0; i < bytes.size; i++) {
		if (i && separator)
			text_char(text, separator);
		print_padded_hex(bytes.data[i], 2, text);
	}
}

void print_bitmap(struct bytes longs, size_t bits, struct trace_target target, struct text *text)
{
	while (bits) {
		unsigned count = (bits - 1) % 32 + 1;
		u32 group = 0;

		for (unsigned i = 0; i < count; i++)
			group = group << 1 | bitmap_has(longs, --bits, target);
		print_padded_hex(group, (count + 3) / 4, text);
		if (bits)
			text_char(text, ',');
	}
}

static void print_bit_list(struct bytes longs, size_t bits, struct trace_target target,
			   struct text *text)
{
	size_t start = text->length;

	for (size_t bit = 0; bit < bits; bit++) {
		size_t first = bit;

		if (!bitmap_has(longs, bit, target))
			continue;
		while (bit + 1 < bits && bitmap_has(longs, bit + 1, target))
			bit++;
		if (text->length > start)
			text_char(text, ',');
		text_unsigned(text, first, 0);
		if (bit > first) {
			text_char(text, '-');
			text_unsigned(text, bit, 0);
		}
	}
}

static void print_ipv4(const u8 *address, bool is_reversed, bool is_padded, struct text *text)
{
	for (size_t i = 0; i < IPV4_SIZE; i++) {
		u8 byte = address[is_reversed ? IPV4_SIZE - 1 - i : i];

		if (i)
			text_char(text, '.');
		if (is_padded)
			text_digits(text, byte, 3);
		else
			text_unsigned(text, byte, 0);
	}
}

/* RFC 5952: the first longest run of two or more zero groups is left out. */
static void print_short_ipv6(const u8 *address, struct text *text)
{
	bool is_mapped = !load_u64(address, true) && load_u32(address + 8, true) == 0xffff;
	bool is_isatap = (load_u32(address + 8, true) | 0x02000000) == 0x02005efe;
	size_t groups = is_mapped || is_isatap ? 6 : 8, gap = groups, gap_length = 1;
	bool needs_colon = false;

	for (size_t i = 0, run = 0; i < groups; i++) {
		run = load_u16(address + 2 * i, true) ? 0 : run + 1;
		if (run > gap_length) {
			gap_length = run;
			gap = i + 1 - run;
		}
	}
	for (size_t i = 0; i < groups; i += i == gap ? gap_length : 1) {
		text_put(text, i == gap ? "::" : needs_colon ? ":" : "");
		needs_colon = i != gap;
		if (i != gap)
			text_hex(text, load_u16(address + 2 * i, true), 0);
	}
	if (groups == 6) {
		text_char(text, ':');
		print_ipv4(address + 12, false, false, text);
	}
}

static void print_ipv6(const struct conversion *conversion, const u8 *address, struct text *text)
{
	bool has_colons = *conversion->extension.data == 'I';

	if (has_colons && has_option(conversion, 'c')) {
		print_short_ipv6(address, text);
		return;
	}
	for (size_t i = 0; i < IPV6_SIZE; i += 2) {
		if (i && has_colons)
			text_char(text, ':');
		print_padded_hex(load_u16(address + i, true), 4, text);
	}
}

static void print_ipv4_as_asked(const struct conversion *conversion, const u8 *address,
				bool big_endian, struct text *text)
{
	bool is_reversed =
		has_option(conversion, 'l') || (has_option(conversion, 'h') && !big_endian);

	print_ipv4(address, is_reversed, *conversion->extension.data == 'i', text);
}

static void print_suffix(char mark, u64 number, struct text *text)
{
	text_char(text, mark);
	text_unsigned(text, number, 0);
}

/* struct sockaddr_in and struct sockaddr_in6. */
static void print_socket(const struct conversion *conversion, struct bytes memory, bool big_endian,
			 struct text *text)
{
	enum { INET = 2, INET6 = 10, INET_SIZE = 8, INET6_SIZE = 28, FLOW_MASK = 0x0fffffff };
	bool port = has_option(conversion, 'p'), flow = has_option(conversion, 'f'),
	     scope = has_option(conversion, 's');
	u16 family = memory.size >= INET_SIZE ? load_u16(memory.data, big_endian) : 0;

	/* A converted recording has swapped the payload's numbers, but not its bytes. */
	if (family > UINT8_MAX) {
		big_endian = !big_endian;
		family = load_u16(memory.data, big_endian);
	}
	if (family == INET) {
		print_ipv4_as_asked(conversion, memory.data + 4, big_endian, text);
	} else if (family == INET6 && memory.size >= INET6_SIZE) {
		text_put(text, port || flow || scope ? "[" : "");
		print_ipv6(conversion, memory.data + 8, text);
		text_put(text, port || flow || scope ? "]" : "");
	} else {
		text_put(text, "(einval)");
		return;
	}
	if (port)
		print_suffix(':', load_u16(memory.data + 2, true), text);
	if (family == INET6 && flow)
		print_suffix('/', load_u32(memory.data + 4, true) & FLOW_MASK, text);
	if (family == INET6 && scope)
		print_suffix('%', load_u32(memory.data + 24, big_endian), text);
}

static bool print_ip(const struct conversion *conversion, struct bytes memory, bool big_endian,
		     struct text *text)
{
	if (has_option(conversion, 'S'))
		print_socket(conversion, memory, big_endian, text);
	else if (has_option(conversion, '4') && memory.size >= IPV4_SIZE)
		print_ipv4_as_asked(conversion, memory.data, big_endian, text);
	else if (has_option(conversion, '6') && memory.size >= IPV6_SIZE)
		print_ipv6(conversion, memory.data, text);
	else
		return false;
	return true;
}

static void print_mac(const struct conversion *conversion, const u8 *address, struct text *text)
{
	char separator = has_option(conversion, 'F') ? '-' : ':';
	u8 ordered[MAC_SIZE];

	for (size_t i = 0; i < MAC_SIZE; i++)
		ordered[i] = address[has_option(conversion, 'R') ? MAC_SIZE - 1 - i : i];
	print_hex_bytes((struct bytes){ordered, MAC_SIZE},
			*conversion->extension.data == 'M' ? separator : 0, text);
}

static void print_uuid(const struct conversion *conversion, const u8 *uuid, struct text *text)
{
	static const u8 little_endian[] = {3, 2, 1, 0, 5, 4, 7, 6};
	bool is_little = has_option(conversion, 'l') || has_option(conversion, 'L');
	bool is_upper = has_option(conversion, 'B') || has_option(conversion, 'L');
	const char *digits = is_upper ? "0123456789ABCDEF" : "0123456789abcdef";

	for (size_t i = 0; i < UUID_SIZE; i++) {
		u8 byte = uuid[is_little && i < sizeof(little_endian) ? little_endian[i] : i];

		if (i == 4 || i == 6 || i == 8 || i == 10)
			text_char(text, '-');
		text_add(text, (char[]){digits[byte >> 4], digits[byte & 0xf]}, 2);
	}
}

/* Here the width counts bytes. */
static void print_buffer(const struct conversion *conversion, struct bytes memory,
			 struct text *text)
{
	int count = conversion->width || conversion->takes_width ? conversion->width : 1;
	char separator = has_option(conversion, 'C')   ? ':'
			 : has_option(conversion, 'D') ? '-'
						       : ' ';

	print_hex_bytes(bytes_before(memory, (u64)MIN(count, MAX_HEX_BYTES)),
			has_option(conversion, 'N') ? 0 : separator, text);
}

static bool print_padded_form(const struct conversion *conversion, struct bytes memory,
			      bool big_endian, struct text *text)
{
	u8 kind = *conversion->extension.data;

	if (kind == 'I' || kind == 'i')
		return print_ip(conversion, memory, big_endian, text);
	if ((kind == 'M' || kind == 'm') && memory.size >= MAC_SIZE) {
		print_mac(conversion, memory.data, text);
	} else if (kind == 'U' && memory.size >= UUID_SIZE) {
		print_uuid(conversion, memory.data, text);
	} else if (kind == 'a' && (memory.size == 4 || memory.size == 8)) {
		text_put(text, "0x");
		print_padded_hex(load_sized(memory.data, memory.size, big_endian),
				 2 * (unsigned)memory.size, text);
	} else {
		return false;
	}
	return true;
}

bool convert_memory(const struct conversion *conversion, struct bytes memory,
		    struct trace_target target, struct text *text)
{
	size_t start = text->length, bits = MIN((size_t)conversion->width, 8 * memory.size);

	if (bytes_start_with(conversion->extension, "h"))
		print_buffer(conversion, memory, text);
	else if (bytes_start_with(conversion->extension, "bl"))
		print_bit_list(memory, bits, target, text);
	else if (bytes_start_with(conversion->extension, "b"))
		print_bitmap(memory, bits, target, text);
	else if (conversion->extension.size &&
		 print_padded_form(conversion, memory, target.big_endian, text))
		conversion_pad(conversion, start, text);
	else
		return false;
	return true;
}
