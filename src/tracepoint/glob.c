#include "tracepoint/glob.h"

#include "tracepoint/lexer.h"

/* The length of the class that starts `pattern`, or 0 if it is not closed. */
static size_t match_class(struct bytes pattern, u8 byte, bool *matches)
{
	const u8 *at = pattern.data;
	bool is_negated = bytes_start_with(pattern, "[!"), is_member = false;

	for (size_t first = 1 + is_negated, i = first; i < pattern.size; i++) {
		u8 least = at[i];

		if (least == ']' && i > first) {
			*matches = is_member != is_negated;
			return i + 1;
		}
		if (i + 2 < pattern.size && at[i + 1] == '-' && at[i + 2] != ']')
			i += 2;
		is_member |= byte >= least && byte <= at[i];
	}
	return 0;
}

/* Takes the first item of a pattern, and tells whether it matches. */
static bool take_item(struct bytes *pattern, u8 byte)
{
	u8 first = *pattern->data;
	bool matches;
	size_t length = first == '[' ? match_class(*pattern, byte, &matches) : 0;

	if (!length) {
		length = first == '\\' && pattern->size > 1 ? 2 : 1;
		matches = first == '?' || pattern->data[length - 1] == byte;
	}
	*pattern = bytes_from(*pattern, length);
	return matches;
}

/* Only the last star ever needs to take more. */
bool glob_matches(struct bytes pattern, struct bytes text)
{
	struct bytes after_star = {0}, retry = {0};

	while (pattern.size || text.size) {
		if (bytes_start_with(pattern, "*")) {
			after_star = pattern = bytes_from(pattern, 1);
			retry = text;
		} else if (pattern.size && text.size && take_item(&pattern, *text.data)) {
			text = bytes_from(text, 1);
		} else if (retry.size) {
			pattern = after_star;
			text = retry = bytes_from(retry, 1);
		} else {
			return false;
		}
	}
	return true;
}
