#include "base/escape.h"

#include "base/cursor.h"
#include "base/names.h"
#include "support/run.h"

static const struct {
	const char *raw, *terminal, *json;
} cases[] = {
	{"plain \"text\" \\", "plain \"text\" \\", "plain \\\"text\\\" \\\\"},
	{"a\nb\tc\r", "a\\nb\\tc\\r", "a\\u000ab\\u0009c\\u000d"},
	{"\033[2J\177", "\\x1b[2J\\x7f", "\\u001b[2J\\u007f"},
	{"é € 😀", "é € 😀", "é € 😀"},
	/* The one-character form of ESC [, and the line separator. */
	{"\xc2\x9b", "\\xc2\\x9b", "\\u009b"},
	{"\xe2\x80\xa8", "\\xe2\\x80\\xa8", "\\u2028"},
	/* Not UTF-8: stray, cut, overlong, a surrogate, beyond the last character. */
	{"\x80", "\\x80", "\\\\x80"},
	{"\xe2\x82", "\\xe2\\x82", "\\\\xe2\\\\x82"},
	{"\xc0\x8a", "\\xc0\\x8a", "\\\\xc0\\\\x8a"},
	{"\xed\xa0\x80", "\\xed\\xa0\\x80", "\\\\xed\\\\xa0\\\\x80"},
	{"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80", "\\\\xf4\\\\x90\\\\x80\\\\x80"},
};

TEST(known_cases)
{
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct text terminal = {0}, json = {0};
		struct bytes raw = bytes_of(cases[i].raw);

		text_escaped(&terminal, raw);
		text_json_string(&json, raw);
		assert_string_equal(text_string(&terminal), cases[i].terminal);
		assert_string_equal(text_string(&json), formatted("\"%s\"", cases[i].json));
		assert_int_equal(needs_escaping(raw), strcmp(cases[i].raw, cases[i].terminal) != 0);
		text_free(&terminal);
		text_free(&json);
	}
}

/* Writes one line for each of many random strings, and has Python judge each `line`. */
static void check_random_lines(void (*escape)(struct text *, struct bytes), const char *assertion)
{
	enum { LINES = 20000 };
	struct random random = {4};
	struct text text = {0};

	if (!have_program("python3"))
		test_skip("python3 is missing");
	for (unsigned i = 0; i < LINES; i++) {
		u64 noise = random_next(&random);

		escape(&text, (struct bytes){(const u8 *)&noise, random_below(&random, 9)});
		text_char(&text, '\n');
	}
	write_file("lines", text.data, text.length);
	text_free(&text);

	char *judge = formatted("import json, unicodedata\n"
				"lines = open('lines', 'rb').read().decode().splitlines()\n"
				"assert len(lines) == %d\n"
				"for line in lines: assert %s, ascii(line)",
				LINES, assertion);

	assert_status(RUN("python3", "-c", judge), 0);
}

TEST(any_bytes_become_one_line_without_controls)
{
	check_random_lines(text_escaped, "all(unicodedata.category(c) != 'Cc' for c in line)");
}

TEST(any_bytes_become_a_json_string)
{
	check_random_lines(text_json_string, "isinstance(json.loads(line), str)");
}

TEST(names_are_stored_once_in_both_forms)
{
	struct names *names = names_create();
	const struct name *name = names_intern(names, bytes_of("a\nb"));

	REQUIRE(name);
	assert_string_equal(name->raw, "a\nb");
	assert_string_equal(name->printable, "a\\nb");
	assert_ptr_equal(names_intern(names, bytes_of(formatted("a\n%c", 'b'))), name);
	assert_ptr_not_equal(names_intern(names, bytes_of("a\\nb")), name);
	names_destroy(names);
}

TEST(names_of_any_length_are_copied_whole)
{
	struct names *names = names_create();

	for (int length = 1; length < 2 * NAME_COPY_SIZE; length++) {
		struct text text = {0};
		char *raw = formatted("%0*d", length, 1);
		const struct name *name = names_intern(names, bytes_of(raw));

		REQUIRE(name);
		text_name(&text, name);
		assert_string_equal(text_string(&text), raw);
		text_free(&text);
	}
	names_destroy(names);
}
