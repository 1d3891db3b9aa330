/* C's tokens, of which field declarations, print formats and filters are made. */
#pragma once

#include "base/cursor.h"

enum token_kind {
	TOKEN_END,
	TOKEN_WORD,
	TOKEN_NUMBER,	 /* with its suffix */
	TOKEN_STRING,	 /* with its quotes */
	TOKEN_CHARACTER, /* likewise */
	TOKEN_MARK,	 /* an operator, or any other byte */
};

struct token {
	enum token_kind kind;
	struct bytes text;
};

/* A copy of it is a place to return to. */
struct lexer {
	struct token token; /* the next one */
	const u8 *end;
};

struct lexer lexer_over(struct bytes text);
struct token lexer_take(struct lexer *lexer);
/* Takes the next token if it is `wanted`. */
bool lexer_accept(struct lexer *lexer, const char *wanted);
/* The text from the next token on. */
struct bytes lexer_rest(const struct lexer *lexer);

/* Reads a decimal, octal or hexadecimal number and leaves its suffix in `text`. */
bool take_number(struct bytes *text, u64 *value);
/* Undoes C's escapes. The result is never longer; gives its size. */
size_t unescape(struct bytes escaped, u8 *result);

static inline bool word_is(struct bytes word, const char *wanted)
{
	return bytes_equal(word, bytes_of(wanted));
}

/* `list` has blanks between its words. */
bool word_is_among(struct bytes word, const char *list);

static inline struct bytes without_quotes(struct bytes quoted)
{
	return (struct bytes){quoted.data + 1, quoted.size - 2};
}

static inline bool is_digit(u8 byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool is_letter(u8 byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline struct bytes without_last_newline(struct bytes text)
{
	return bytes_end_with(text, "\n") ? bytes_before(text, text.size - 1) : text;
}
