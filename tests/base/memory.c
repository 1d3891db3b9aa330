/* Vectors and arenas. */
#include <string.h>

#include "base/arena.h"
#include "base/vector.h"
#include "support/test.h"

/* Some requests below are impossible on purpose, and must fail as they do without a sanitizer. */
const char *__asan_default_options(void); /* NOLINT(readability-identifier-naming) */

const char *__asan_default_options(void)
{
	return "allocator_may_return_null=1";
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

TEST(a_vector_keeps_its_items_as_it_grows)
{
	VECTOR(u32) numbers = {0};
	u32 expected = 1;

	for (u32 number = 1000; number; number--)
		REQUIRE(VECTOR_PUSH(&numbers, number));
	assert_int_equal(VECTOR_LAST(&numbers), 1);
	VECTOR_SORT(&numbers, compare_numbers);
	VECTOR_EACH(&numbers, number)
		assert_int_equal(*number, expected++);
	assert_int_equal(expected, 1001);
	VECTOR_FREE(&numbers);
}

TEST(an_empty_vector_can_be_sorted_and_walked)
{
	VECTOR(u32) numbers = {0};

	VECTOR_SORT(&numbers, compare_numbers);
	VECTOR_EACH(&numbers, number)
		FAIL("an item appeared");
}

TEST(a_vector_survives_an_impossible_request)
{
	VECTOR(u64) numbers = {0};
	volatile size_t most = SIZE_MAX; /* hidden from the compiler, which would warn */

	REQUIRE(VECTOR_PUSH(&numbers, 7));
	assert_false(VECTOR_RESERVE(&numbers, most / 4));
	assert_false(VECTOR_RESERVE(&numbers, most));
	assert_int_equal(numbers.items[0], 7);
	VECTOR_FREE(&numbers);
}

TEST(arena_blocks_are_zeroed_aligned_and_apart)
{
	struct random random = {5};
	struct arena arena = {0};
	struct bytes blocks[255];

	for (size_t i = 0; i < COUNT_OF(blocks); i++) {
		size_t size = random_below(&random, BIT(i % 20));
		u8 *block = arena_alloc(&arena, size);

		REQUIRE(block && (uintptr_t)block % 8 == 0);
		for (size_t j = 0; j < size; j++)
			REQUIRE(!block[j]);
		blocks[i] = (struct bytes){memset(block, (int)i + 1, size), size};
	}
	for (size_t i = 0; i < COUNT_OF(blocks); i++)
		for (size_t j = 0; j < blocks[i].size; j++)
			REQUIRE(blocks[i].data[j] == i + 1);
	arena_free(&arena);
}

TEST(an_arena_refuses_sizes_that_wrap_around)
{
	struct arena arena = {0};

	assert_null(arena_alloc(&arena, SIZE_MAX));
	assert_null(arena_array(&arena, SIZE_MAX / 8 + 2, 8));
}

TEST(arena_strings_end)
{
	struct arena arena = {0};

	assert_string_equal(arena_copy(&arena, "12345678 and more", 8), "12345678");
	assert_string_equal(arena_string(&arena, (struct bytes){0}), "");
	assert_string_equal(arena_printf(&arena, "%s-%d", "a", 1), "a-1");
	arena_free(&arena);
}
