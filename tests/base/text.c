/* The fast number formatting, held against printf. */
#include "base/text.h"

#include "support/test.h"

static void expect(struct text *text, const char *expected)
{
	assert_string_equal(text_string(text), expected);
	text->length = 0;
}

static void check_number(struct text *text, u64 value, int width)
{
	text_unsigned(text, value, width);
	text_hex(text, value, width);
	text_signed(text, (s64)value, width);
	text_signed(text, (s64)-value, width);
	text_hex(text, value, 0);
	expect(text, formatted("%*" PRIu64 "%*" PRIx64 "%*" PRId64 "%*" PRId64 "%" PRIx64, width,
			       value, width, value, width, (s64)value, width, (s64)-value, value));
}

TEST(numbers_around_each_change_of_length)
{
	struct text text = {0};

	for (int width = -40; width <= 40; width++) {
		for (u64 power = 1, digits = 1; digits <= 20; power *= 10, digits++) {
			check_number(&text, power - 1, width);
			check_number(&text, power, width);
		}
		for (unsigned bit = 0; bit < 64; bit++) {
			check_number(&text, BIT(bit) - 1, width);
			check_number(&text, BIT(bit), width);
		}
	}
	text_free(&text);
}

/* A fresh buffer, filled to a random point, meets each way of growing. */
TEST(random_numbers_at_random_places)
{
	struct random random = {2};

	for (unsigned i = 0; i < 5000; i++) {
		struct text text = {0};
		u64 value = random_next(&random) >> i % 64;
		int width = (int)random_below(&random, 201) - 100;
		int filled = (int)random_below(&random, 70);

		for (int j = 0; j < filled; j++)
			text_char(&text, ' ');
		text_hex(&text, value, width);
		expect(&text, formatted("%*s%*" PRIx64, filled, "", width, value));
		check_number(&text, value, width);
		text_free(&text);
	}
}

TEST(seconds_are_cut_not_rounded)
{
	struct random random = {3};
	struct text text = {0};

	for (unsigned i = 0; i < 2000; i++) {
		u64 time = random_next(&random) >> i % 64;
		u64 whole = time / NS_PER_SECOND, fraction = time % NS_PER_SECOND;

		text_seconds(&text, time, 5, 9);
		expect(&text, formatted("%5" PRIu64 ".%09" PRIu64, whole, fraction));
		text_seconds(&text, time, 0, 6);
		expect(&text, formatted("%" PRIu64 ".%06" PRIu64, whole, fraction / 1000));
	}
	text_free(&text);
}

TEST(alignment_works_as_in_printf)
{
	struct text text = {0};

	for (int width = -8; width <= 8; width++) {
		text_put(&text, "<abc");
		text_align(&text, 1, width);
		expect(&text, formatted("<%*s", width, "abc"));
	}
	text_free(&text);
}

TEST(bytes_keep_their_leading_zeros)
{
	struct text text = {0};

	text_hex_bytes(&text, (struct bytes){(const u8 *)"\x00\x0a\xf0", 3});
	expect(&text, "000af0");
	text_free(&text);
}

TEST(printf_of_any_length)
{
	for (int length = 1; length < 600; length++) {
		struct text text = {0};

		text_printf(&text, "%0*d", length, 7);
		expect(&text, formatted("%0*d", length, 7));
		text_free(&text);
	}
}

TEST(a_failure_is_remembered)
{
	struct text text = {0};

	assert_false(text_reserve(&text, SIZE_MAX - 10));
	text_put(&text, "more");
	assert_true(text.failed);
	text_free(&text);
}
