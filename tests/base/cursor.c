#include "base/cursor.h"

#include "support/blob.h"

static const u8 counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

static struct cursor over(const void *data, size_t size, bool big_endian)
{
	return cursor_over((struct bytes){data, size}, big_endian);
}

TEST(reads_unaligned_numbers_in_both_orders)
{
	struct cursor little = over(counting, 15, false), big = over(counting, 15, true);

	assert_int_equal(cursor_u8(&little), 0x01);
	assert_int_equal(cursor_u16(&little), 0x0302);
	assert_int_equal(cursor_u32(&little), 0x07060504);
	assert_int_equal(cursor_u64(&little), 0x0f0e0d0c0b0a0908);
	assert_int_equal(cursor_u8(&big), 0x01);
	assert_int_equal(cursor_u16(&big), 0x0203);
	assert_int_equal(cursor_u32(&big), 0x04050607);
	assert_int_equal(cursor_u64(&big), 0x08090a0b0c0d0e0f);
	assert_false(little.overrun || big.overrun);
	assert_int_equal(cursor_left(&big), 0);
}

TEST(an_overrun_gives_zeros_from_then_on)
{
	struct cursor cursor = over(counting, 7, false);

	assert_int_equal(cursor_u64(&cursor), 0);
	assert_true(cursor.overrun);
	assert_int_equal(cursor_u8(&cursor), 0);
	assert_int_equal(cursor_bytes(&cursor, 0).size, 0);
	assert_true(cursor.overrun);
}

TEST(absent_bytes_are_empty)
{
	struct cursor cursor = over(NULL, 0, false);

	assert_string_equal(cursor_string(&cursor), "");
	assert_true(cursor.overrun);
}

TEST(sizes_cannot_wrap_around)
{
	static const u64 counts[] = {3, BIT(32), BIT(61), BIT(61) + 1, UINT64_MAX};

	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		struct cursor words = over(counting, 16, false), bytes = over(counting, 2, false);

		assert_int_equal(cursor_words(&words, counts[i]).count, 0);
		assert_int_equal(cursor_bytes(&bytes, counts[i]).size, 0);
		assert_true(words.overrun && bytes.overrun);
	}
}

TEST(words_keep_their_byte_order)
{
	struct cursor cursor = over(counting, 16, true);
	struct words words = cursor_words(&cursor, 2);

	assert_int_equal(words.count, 2);
	assert_int_equal(words_at(&words, 1), 0x090a0b0c0d0e0f10);
	assert_false(cursor.overrun);
}

TEST(strings_must_end_but_padded_text_need_not)
{
	struct cursor strings = over("ab\0cd", 5, false), fields = over("a\0xxbcde", 8, false);

	assert_string_equal(cursor_string(&strings), "ab");
	assert_false(strings.overrun);
	assert_string_equal(cursor_string(&strings), "");
	assert_true(strings.overrun);

	assert_true(bytes_equal(cursor_padded_text(&fields, 4), bytes_of("a")));
	assert_true(bytes_equal(cursor_padded_text(&fields, 4), bytes_of("bcde")));
	assert_false(fields.overrun);
}

TEST(varints_round_trip)
{
	struct random random = {1};

	for (unsigned i = 0; i < 1000; i++) {
		u64 value = random_next(&random) >> i % 64, rest = value;
		struct blob blob = {0};

		for (; rest > 0x7f; rest >>= 7)
			blob_number(&blob, rest | 0x80, 1);
		blob_number(&blob, rest, 1);

		struct cursor whole = over(blob.data, blob.size, false);
		struct cursor cut = over(blob.data, blob.size - 1, false);

		assert_int_equal(cursor_varint(&whole), value);
		cursor_varint(&cut);
		assert_true(!whole.overrun && cut.overrun);
	}
}

TEST(bit_fields_lie_where_the_compiler_puts_them)
{
	union {
		struct {
			u64 first : 1, second : 3, third : 20, rest : 40;
		} fields;
		u64 word;
	} native = {{1, 5, 0xabcde, 7}};
	bool big_endian = htobe16(1) == 1;

	assert_int_equal(bit_field(native.word, 0, 1, big_endian), 1);
	assert_int_equal(bit_field(native.word, 1, 3, big_endian), 5);
	assert_int_equal(bit_field(native.word, 4, 20, big_endian), 0xabcde);
	assert_int_equal(bit_field(0xdabcde0000000007, 4, 20, true), 0xabcde);
}
