#include "base/escape.h"

#include "base/cursor.h"

/* The length of the well-formed UTF-8 character at the start of `rest`, or 0. */
static size_t decode_utf8(struct bytes rest, u32 *character)
{
	static const u32 least[] = {0, 0, 0x80, 0x800, 0x10000};
	u8 lead = rest.data[0];

	*character = lead;
	if (lead < 0x80)
		return 1;

	size_t length = lead >= 0xf0 ? 4 : 2 + (lead >= 0xe0);

	if (lead < 0xc0 || lead >= 0xf8 || length > rest.size)
		return 0;
	*character = lead & 0xffU >> (length + 1);
	for (size_t i = 1; i < length; i++) {
		if ((rest.data[i] & 0xc0) != 0x80)
			return 0;
		*character = *character << 6 | (rest.data[i] & 0x3f);
	}

	bool surrogate = *character >= 0xd800 && *character <= 0xdfff;

	return *character < least[length] || *character > 0x10ffff || surrogate ? 0 : length;
}

/* C0, DEL, C1, and the characters that break lines or turn the direction of writing. */
static bool is_control(u32 character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
	       (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

/* How many leading bytes can be copied as they are. */
static size_t plain_length(struct bytes raw, bool json)
{
	size_t at = 0;

	while (at < raw.size) {
		u32 character = raw.data[at];

		if (likely(character >= ' ' && character < 0x7f)) {
			if (json && (character == '"' || character == '\\'))
				break;
			at++;
			continue;
		}

		size_t length =
			decode_utf8((struct bytes){raw.data + at, raw.size - at}, &character);

		if (!length || is_control(character))
			break;
		at += length;
	}
	return at;
}

static size_t escape_for_terminal(struct text *text, struct bytes rest)
{
	static const char *const names[] = {['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r"};
	u8 byte = rest.data[0];

	if (byte < COUNT_OF(names) && names[byte])
		text_put(text, names[byte]);
	else
		text_printf(text, "\\x%02x", byte);
	return 1;
}

static size_t escape_for_json(struct text *text, struct bytes rest)
{
	u32 character;
	size_t length = decode_utf8(rest, &character);

	if (!length) {
		text_printf(text, "\\\\x%02x", rest.data[0]);
		return 1;
	}
	if (is_control(character))
		text_printf(text, "\\u%04x", character);
	else
		text_printf(text, "\\%c", (char)character);
	return length;
}

static void add_escaped(struct text *text, struct bytes raw, bool json)
{
	while (raw.size) {
		size_t done = plain_length(raw, json);

		if (done)
			text_add(text, raw.data, done);
		else
			done = json ? escape_for_json(text, raw) : escape_for_terminal(text, raw);
		raw = (struct bytes){raw.data + done, raw.size - done};
	}
}

void text_escaped(struct text *text, struct bytes raw)
{
	add_escaped(text, raw, false);
}

void text_escaped_string(struct text *text, const char *raw)
{
	text_escaped(text, bytes_of(raw));
}

bool needs_escaping(struct bytes raw)
{
	return plain_length(raw, false) < raw.size;
}

void text_json_string(struct text *text, struct bytes raw)
{
	text_char(text, '"');
	add_escaped(text, raw, true);
	text_char(text, '"');
}

void text_shell_word(struct text *text, const char *word)
{
	if (*word && !strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]`{|}~")) {
		text_escaped_string(text, word);
		return;
	}
	text_char(text, '\'');
	for (size_t length;; word += length + 1) {
		length = strcspn(word, "'");
		text_escaped(text, (struct bytes){(const u8 *)word, length});
		if (!word[length])
			break;
		text_put(text, "'\\''");
	}
	text_char(text, '\'');
}
