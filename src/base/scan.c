#include "base/scan.h"

#include <ctype.h>
#include <string.h>

bool scan_char(const char **at, char wanted)
{
	bool found = **at == wanted;

	*at += found;
	return found;
}

bool scan_blanks(const char **at)
{
	const char *start = *at;

	while (isspace((u8) * *at))
		++*at;
	return *at != start;
}

bool scan_unsigned(const char **at, u64 *value)
{
	const char *digit = *at;

	for (*value = 0; isdigit((u8)*digit); digit++)
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *digit - '0', value))
			return false;
	if (digit == *at)
		return false;
	*at = digit;
	return true;
}

static bool has_hex_prefix(const char *at)
{
	return at[0] == '0' && tolower((u8)at[1]) == 'x';
}

bool scan_hex(const char **at, u64 *value)
{
	const char *first = has_hex_prefix(*at) ? *at + 2 : *at, *digit = first;

	for (*value = 0; isxdigit((u8)*digit); digit++) {
		if (*value >> 60)
			return false;
		*value = *value << 4 |
			 (u64)(*digit <= '9' ? *digit - '0' : (*digit | ' ') - 'a' + 10);
	}
	if (digit == first)
		return false;
	*at = digit;
	return true;
}

bool scan_number(const char **at, u64 *value)
{
	return has_hex_prefix(*at) ? scan_hex(at, value) : scan_unsigned(at, value);
}

bool scan_range(const char **at, u64 *first, u64 *last)
{
	const char *next = *at;

	if (!scan_number(&next, first))
		return false;
	*last = *first;
	if (scan_char(&next, '-') && (!scan_number(&next, last) || *last < *first))
		return false;
	*at = next;
	return true;
}

bool scan_billionths(const char **at, u64 *value)
{
	const char *next = *at;
	bool has_digits = scan_unsigned(&next, value);

	if (isdigit((u8)*next) || *value >= UINT64_MAX / NS_PER_SECOND)
		return false;
	*value *= NS_PER_SECOND;
	if (scan_char(&next, '.')) {
		for (u64 unit = NS_PER_SECOND / 10; unit && isdigit((u8)*next); unit /= 10) {
			*value += unit * (u64)(*next++ - '0');
			has_digits = true;
		}
	}
	if (!has_digits || isdigit((u8)*next))
		return false;
	*at = next;
	return true;
}

bool scan_item(const char **at, const char *separators, struct bytes *item)
{
	while (**at && (isspace((u8) * *at) || strchr(separators, **at)))
		++*at;

	size_t length = strcspn(*at, separators);

	*item = (struct bytes){(const u8 *)*at, length};
	*at += length;
	while (item->size && isspace(item->data[item->size - 1]))
		item->size--;
	return item->size;
}

bool whole_hex_number(const char *text, u64 *value)
{
	return scan_hex(&text, value) && !*text;
}

bool whole_number(const char *text, u64 *value)
{
	return scan_number(&text, value) && !*text;
}
