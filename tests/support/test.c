#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scratch.h"

enum { MAX_TESTS = 256, SHOWN_BYTES = 4000 };

static struct test {
	const char *name;
	void (*body)(void);
	int line;
} tests[MAX_TESTS];
static size_t test_count;
static struct arena test_memory;

/* Constructors run in no promised order, so the list is kept sorted by line. */
void test_register(const char *name, void (*body)(void), int line)
{
	size_t at = test_count++;

	if (at == MAX_TESTS)
		abort();
	for (; at && tests[at - 1].line > line; at--)
		tests[at] = tests[at - 1];
	tests[at] = (struct test){name, body, line};
}

static int set_up(void **state)
{
	(void)state;
	return scratch_enter() ? 0 : -1;
}

static void run_body(void **state)
{
	const struct test *test = *state;

	test->body();
}

static int tear_down(void **state)
{
	(void)state;
	arena_free(&test_memory);
	return scratch_leave() ? 0 : -1;
}

int main(int argc, char **argv)
{
	struct CMUnitTest cases[MAX_TESTS];

	for (size_t i = 0; i < test_count; i++)
		cases[i] =
			(struct CMUnitTest){tests[i].name, run_body, set_up, tear_down, &tests[i]};
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return _cmocka_run_group_tests(argv[0], cases, test_count, NULL, NULL) != 0;
}

void test_fail(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_fail(file, line);
	abort();
}

void test_skip(const char *reason)
{
	print_message("skipped: %s\n", reason);
	skip();
	abort();
}

void *test_alloc(size_t size)
{
	void *memory = arena_alloc(&test_memory, size ? size : 1);

	REQUIRE(memory);
	return memory;
}

struct arena test_memory_begin(void)
{
	struct arena older = test_memory;

	test_memory = (struct arena){0};
	return older;
}

void test_memory_end(struct arena older)
{
	arena_free(&test_memory);
	test_memory = older;
}

char *formatted(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	REQUIRE(length >= 0);

	char *string = test_alloc((size_t)length + 1);

	va_start(arguments, format);
	vsnprintf(string, (size_t)length + 1, format, arguments);
	va_end(arguments);
	return string;
}

/* SplitMix64. */
u64 random_next(struct random *random)
{
	u64 value = random->state += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

u64 random_below(struct random *random, u64 limit)
{
	return random_next(random) % limit;
}

size_t count_occurrences(const char *text, const char *part)
{
	const char *end = text + strlen(text);
	size_t count = 0, length = strlen(part);

	for (; (text = memmem(text, (size_t)(end - text), part, length)); text += length)
		count++;
	return count;
}

size_t count_lines(const char *text)
{
	return count_occurrences(text, "\n");
}

char *squeezed(const char *text)
{
	char *result = test_alloc(strlen(text) + 1), *end = result;
	bool after_blank = false;

	for (; *text; text++) {
		bool line_is_empty = end == result || end[-1] == '\n';
		bool blank = *text == ' ' || *text == '\t';

		if (!blank && *text != '\n' && after_blank && !line_is_empty)
			*end++ = ' ';
		if (!blank && !(*text == '\n' && line_is_empty))
			*end++ = *text;
		after_blank = blank;
	}
	return result;
}

char *lines_with(const char *text, const char *part)
{
	char *result = test_alloc(strlen(text) + 1), *end = result;

	while (*text) {
		size_t length = strcspn(text, "\n");

		length += text[length] == '\n';
		if (memmem(text, length, part, strlen(part)))
			end = mempcpy(end, text, length);
		text += length;
	}
	return result;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
	if ((strstr(text, part) != NULL) != wanted)
		test_fail(file, line, "\"%s\" is %s:\n%.*s", part, wanted ? "missing from" : "in",
			  SHOWN_BYTES, text);
}

void check_lines(const char *text, size_t count, const char *file, int line)
{
	if (count_lines(text) != count)
		test_fail(file, line, "%zu lines instead of %zu:\n%.*s", count_lines(text), count,
			  SHOWN_BYTES, text);
}

void check_text(const char *text, const char *expected, const char *file, int line)
{
	size_t start = 0, number = 1;

	for (size_t i = 0; text[i] == expected[i]; i++) {
		if (!text[i])
			return;
		if (text[i] == '\n') {
			start = i + 1;
			number++;
		}
	}
	test_fail(file, line, "line %zu differs.\n--- got\n%.*s\n--- expected\n%.*s", number,
		  SHOWN_BYTES / 4, text + start, SHOWN_BYTES / 4, expected + start);
}
