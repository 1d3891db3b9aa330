#include "tracepoint/lexer.h"

static size_t word_length(struct bytes rest)
{
	size_t length = 0;

	while (length < rest.size && (is_letter(rest.data[length]) || is_digit(rest.data[length]) ||
				      rest.data[length] == '_'))
		length++;
	return length;
}

/* 0 if the quotation does not end. */
static size_t quoted_length(struct bytes rest)
{
	for (size_t i = 1; i < rest.size; i += 1 + (rest.data[i] == '\\'))
		if (rest.data[i] == rest.data[0])
			return i + 1;
	return 0;
}

static size_t mark_length(struct bytes rest)
{
	static const char pairs[][2] = {"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

	for (size_t i = 0; i < COUNT_OF(pairs) && rest.size >= 2; i++)
		if (memcmp(rest.data, pairs[i], 2) == 0)
			return 2;
	return 1;
}

static struct token first_token(struct bytes rest)
{
	while (rest.size && (*rest.data == ' ' || (*rest.data >= '\t' && *rest.data <= '\r')))
		rest = bytes_from(rest, 1);
	if (!rest.size)
		return (struct token){TOKEN_END, rest};

	u8 first = *rest.data;
	size_t length = word_length(rest);

	if (length)
		return (struct token){is_digit(first) ? TOKEN_NUMBER : TOKEN_WORD,
				      {rest.data, length}};
	if (first != '"' && first != '\'')
		return (struct token){TOKEN_MARK, {rest.data, mark_length(rest)}};
	length = quoted_length(rest);
	if (!length)
		return (struct token){TOKEN_MARK, rest};
	return (struct token){first == '"' ? TOKEN_STRING : TOKEN_CHARACTER, {rest.data, length}};
}

struct lexer lexer_over(struct bytes text)
{
	if (!text.data)
		text = bytes_of("");
	return (struct lexer){first_token(text), text.data + text.size};
}

struct bytes lexer_rest(const struct lexer *lexer)
{
	return (struct bytes){lexer->token.text.data,
			      (size_t)(lexer->end - lexer->token.text.data)};
}

struct token lexer_take(struct lexer *lexer)
{
	struct token taken = lexer->token;

	lexer->token = first_token(bytes_from(lexer_rest(lexer), taken.text.size));
	return taken;
}

bool lexer_accept(struct lexer *lexer, const char *wanted)
{
	if (!word_is(lexer->token.text, wanted))
		return false;
	lexer_take(lexer);
	return true;
}

/* False if there is no digit, or if the number is too large. */
static bool take_digits(struct bytes *text, unsigned base, size_t most, u64 *value)
{
	size_t count = 0;
	bool fits = true;

	for (*value = 0; count < MIN(most, text->size); count++) {
		u8 byte = text->data[count];
		unsigned digit = is_letter(byte) ? (byte | 0x20U) - 'a' + 10 : byte - (unsigned)'0';

		if (digit >= base || !(is_letter(byte) || is_digit(byte)))
			break;
		fits &= !__builtin_mul_overflow(*value, base, value);
		fits &= !__builtin_add_overflow(*value, digit, value);
	}
	*text = bytes_from(*text, count);
	return count && fits;
}

bool take_number(struct bytes *text, u64 *value)
{
	unsigned base = bytes_start_with(*text, "0") ? 8 : 10;

	if (bytes_start_with(*text, "0x") || bytes_start_with(*text, "0X")) {
		*text = bytes_from(*text, 2);
		base = 16;
	}
	return take_digits(text, base, SIZE_MAX, value);
}

/* `rest` follows a backslash, and is not empty. */
static u8 take_escape(struct bytes *rest)
{
	static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
	u8 first = *rest->data;
	const char *letter = memchr(letters, first, sizeof(letters) - 1);
	u64 value;

	if (take_digits(rest, 8, 3, &value))
		return (u8)value;
	*rest = bytes_from(*rest, 1);
	if (first == 'x' && take_digits(rest, 16, 2, &value))
		return (u8)value;
	return letter ? (u8)meanings[letter - letters] : first;
}

size_t unescape(struct bytes escaped, u8 *result)
{
	size_t size = 0;

	while (escaped.size) {
		u8 byte = *escaped.data;

		escaped = bytes_from(escaped, 1);
		result[size++] = byte == '\\' && escaped.size ? take_escape(&escaped) : byte;
	}
	return size;
}

bool word_is_among(struct bytes word, const char *list)
{
	for (struct bytes rest = bytes_of(list); rest.size;)
		if (bytes_equal(word, bytes_take_until(&rest, ' ')))
			return true;
	return false;
}
