/*
 * Declares tests, and checks text. A test program is a file of TEST()s; main() is supplied, and
 * takes an optional pattern of test names. Each test starts in an empty folder of its own, which
 * is also $HOME and $TMPDIR. That folder, and all memory that the support code hands out, are
 * released when the test ends. Support functions fail the test instead of returning errors.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

void test_register(const char *name, void (*body)(void), int line);

#define TEST(name)                                                     \
	static void test_##name(void);                                 \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		test_register(#name, test_##name, __LINE__);           \
	}                                                              \
	static void test_##name(void)

_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
/* Ends the test as skipped, and says why. */
_Noreturn void test_skip(const char *reason);

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
/* Unlike cmocka's assertions, this one is known to compilers not to return on failure. */
#define REQUIRE(condition) ((condition) ? (void)0 : FAIL("not true: %s", #condition))

/* Zeroed memory. */
void *test_alloc(size_t size);
char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);
/* For long loops: what is handed out between these two is released at once. */
struct arena test_memory_begin(void);
void test_memory_end(struct arena older);

/* The same numbers for the same seed: `struct random random = {1};`. */
struct random {
	u64 state;
};

u64 random_next(struct random *random);
u64 random_below(struct random *random, u64 limit);

size_t count_lines(const char *text);
size_t count_occurrences(const char *text, const char *part);
/* Runs of blanks become one space; blanks at a line's ends, and empty lines, go. */
char *squeezed(const char *text);
/* The lines that contain `part`, each with its newline. */
char *lines_with(const char *text, const char *part);

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_lines(const char *text, size_t count, const char *file, int line);
void check_text(const char *text, const char *expected, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_lines(text, count) check_lines(text, count, __FILE__, __LINE__)
/* Equal; shows the first line that differs. */
#define assert_text(text, expected) check_text(text, expected, __FILE__, __LINE__)
#define assert_squeezed(text, expected) assert_text(squeezed(text), squeezed(expected))
