#include "format/symbol_lines.h"

#include <unistd.h>

#include "base/file.h"

enum { MAX_LINE = MIB(1) };

/* Parses and consumes the whole lines of `text`. */
static bool parse_lines(struct cursor *text, line_parser *parse, void *context)
{
	for (const u8 *end; (end = memchr(text->at, '\n', cursor_left(text))); text->at = end + 1) {
		struct cursor line = {text->at, end - (end > text->at && end[-1] == '\r')};

		if (!parse(context, line, true))
			return false;
	}
	return true;
}

bool symbol_lines_read(int fd, line_parser *parse, void *context)
{
	struct text buffer = {0};
	ssize_t got = 1;
	bool ok = true;

	while (ok && got > 0 && buffer.length < MAX_LINE && (ok = text_reserve(&buffer, KIB(64)))) {
		got = TEMP_FAILURE_RETRY(read(fd, buffer.data + buffer.length, KIB(64)));

		struct bytes held = {(u8 *)buffer.data, buffer.length + (size_t)MAX(got, 0)};
		struct cursor text = cursor_over(held, false);

		ok = parse_lines(&text, parse, context) && (got || parse(context, text, false));
		buffer.length = cursor_left(&text);
		memmove(buffer.data, text.at, buffer.length);
	}
	text_free(&buffer);
	return or_no_memory(ok) && got >= 0;
}

bool symbol_lines_parse(struct bytes text, line_parser *parse, void *context)
{
	struct cursor lines = cursor_over(text, false);

	return or_no_memory(parse_lines(&lines, parse, context) && parse(context, lines, false));
}

/* Reads a hexadecimal number and the blanks that must follow. Returns the count of its digits. */
static size_t take_hex_field(struct cursor *line, u64 *value)
{
	/* One more than each digit's value. */
	static const u8 digits[256] = {
		['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['a'] = 11,
		12,	   13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16,
	};

	if (cursor_left(line) > 2 && line->at[0] == '0' && line->at[1] == 'x')
		cursor_skip(line, 2);

	const u8 *at = line->at;
	u64 number = 0;

	for (; at < line->end && digits[*at]; at++)
		number = number << 4 | (u64)(digits[*at] - 1);

	size_t count = (size_t)(at - line->at);

	if (count > 16 || at == line->end || *at != ' ')
		return 0;
	while (at < line->end && *at == ' ')
		at++;
	line->at = at;
	*value = number;
	return count;
}

static struct bytes rest_of(struct cursor line)
{
	return cursor_bytes(&line, cursor_left(&line));
}

bool kallsyms_line_parse(struct cursor line, struct kallsyms_line *result)
{
	*result = (struct kallsyms_line){0};
	result->digits = (u8)take_hex_field(&line, &result->address);
	while (cursor_left(&line) && (line.end[-1] == ' ' || line.end[-1] == '\t'))
		line.end--;
	result->type = cursor_u8(&line);
	if (!result->digits || cursor_u8(&line) != ' ' || !cursor_left(&line))
		return false;
	result->name = rest_of(line);
	return true;
}

bool jit_map_line_parse(struct cursor line, struct jit_map_line *result)
{
	if (!take_hex_field(&line, &result->start) || !take_hex_field(&line, &result->size))
		return false;
	result->name = rest_of(line);
	return result->name.size;
}

struct copying {
	struct text *out;
	bool (*keeps)(void *context, struct bytes module);
	void *context;
};

static bool is_kept(const struct copying *copying, struct bytes name)
{
	const u8 *tab = memchr(name.data, '\t', name.size);

	return !tab || !copying->keeps ||
	       copying->keeps(copying->context,
			      (struct bytes){tab + 1, (size_t)(name.data + name.size - tab - 1)});
}

static void put_address(struct text *out, const struct kallsyms_line *line)
{
	size_t start = out->length;

	text_hex(out, line->address, line->digits);
	for (; start < out->length && out->data[start] == ' '; start++)
		out->data[start] = '0';
}

static bool copy_kallsyms_line(void *context, struct cursor text, bool whole)
{
	const struct copying *copying = context;
	struct text *out = copying->out;
	struct kallsyms_line line;

	if (kallsyms_line_parse(text, &line) && whole && is_kept(copying, line.name)) {
		put_address(out, &line);
		text_add(out, (char[]){' ', (char)line.type, ' '}, 3);
		text_add(out, line.name.data, line.name.size);
		text_char(out, '\n');
	} else if (!whole && cursor_left(&text)) {
		/* A list that was cut stays so: its last symbol has no known end. */
		put_address(out, &line);
		text_char(out, ' ');
	}
	return !out->failed;
}

void kallsyms_copy(struct text *out, struct bytes text,
		   bool (*keeps)(void *context, struct bytes module), void *context)
{
	out->failed |= !symbol_lines_parse(text, copy_kallsyms_line,
					   &(struct copying){out, keeps, context});
}

static bool copy_jit_line(void *context, struct cursor text, bool whole)
{
	struct text *out = context;
	struct jit_map_line line;

	if (whole && jit_map_line_parse(text, &line)) {
		text_hex(out, line.start, 0);
		text_char(out, ' ');
		text_hex(out, line.size, 0);
		text_char(out, ' ');
		text_add(out, line.name.data, line.name.size);
		text_char(out, '\n');
	}
	return !out->failed;
}

void jit_map_copy(struct text *out, struct bytes text)
{
	out->failed |= !symbol_lines_parse(text, copy_jit_line, out);
}
