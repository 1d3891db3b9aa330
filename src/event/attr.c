#include "event/attr.h"

#include "base/cursor.h"
#include "base/put.h"

enum { FLAGS_OFFSET = 40, AUX_ACTION_OFFSET = 116, AUX_ACTION_BITS = 3 };

#define NUMBER(stored_at, name)                                                             \
	{                                                                                   \
		stored_at, offsetof(struct attr, name), sizeof(((struct attr *)NULL)->name) \
	}

/* All but the bit-fields. */
static const struct number {
	u8 stored_at, member, size;
} numbers[] = {
	NUMBER(0, type),
	NUMBER(4, size),
	NUMBER(8, config),
	NUMBER(16, sample_period),
	NUMBER(24, sample_type),
	NUMBER(32, read_format),
	NUMBER(48, wakeup_events),
	NUMBER(52, bp_type),
	NUMBER(56, config1),
	NUMBER(64, config2),
	NUMBER(72, branch_sample_type),
	NUMBER(80, sample_regs_user),
	NUMBER(88, sample_stack_user),
	NUMBER(92, clockid),
	NUMBER(96, sample_regs_intr),
	NUMBER(104, aux_watermark),
	NUMBER(108, sample_max_stack),
	NUMBER(112, aux_sample_size),
	NUMBER(120, sig_data),
	NUMBER(128, config3),
	NUMBER(136, config4),
};

/* Between a word of `width` one-bit fields and one that has the first declared as bit 0. */
static u64 declared_bits(u64 word, unsigned width, bool big_endian)
{
	u64 bits = 0;

	for (unsigned i = 0; i < width; i++)
		bits |= (word >> (big_endian ? width - 1 - i : i) & 1) << i;
	return bits;
}

/* The attribute alone, without what its container holds beyond the size that it states. */
static size_t stated_size(struct bytes bytes, bool big_endian)
{
	struct cursor cursor = cursor_over(bytes, big_endian);

	cursor_skip(&cursor, 4);
	u32 size = cursor_u32(&cursor);

	return MIN(bytes.size, MAX(size, (u32)ATTR_FIRST_SIZE));
}

void attr_decode(struct attr *attr, struct bytes bytes, bool big_endian)
{
	u8 stored[ATTR_KNOWN_SIZE] = {0};
	size_t size = stated_size(bytes, big_endian);

	if (size)
		memcpy(stored, bytes.data, MIN(size, sizeof(stored)));
	for (const struct number *field = numbers; field < numbers + COUNT_OF(numbers); field++)
		store_sized((u8 *)attr + field->member,
			    load_sized(stored + field->stored_at, field->size, big_endian),
			    field->size, HOST_BIG_ENDIAN);

	u64 flags = load_u64(stored + FLAGS_OFFSET, big_endian);
	u32 aux_action = load_u32(stored + AUX_ACTION_OFFSET, big_endian);

	attr->precise_ip = (u8)bit_field(flags, ATTR_PRECISE_IP, 2, big_endian);
	attr->flags = declared_bits(flags, 64, big_endian) & ~((u64)3 << ATTR_PRECISE_IP);
	attr->aux_action = (u32)(declared_bits(aux_action, 32, big_endian) % BIT(AUX_ACTION_BITS));
}

void attr_encode(const struct attr *attr, u8 *bytes, bool big_endian)
{
	u8 stored[ATTR_KNOWN_SIZE] = {0};
	u64 flags = declared_bits(attr->flags, 64, big_endian) |
		    as_bit_field(attr->precise_ip, ATTR_PRECISE_IP, 2, big_endian);

	for (const struct number *field = numbers; field < numbers + COUNT_OF(numbers); field++)
		store_sized(
			stored + field->stored_at,
			load_sized((const u8 *)attr + field->member, field->size, HOST_BIG_ENDIAN),
			field->size, big_endian);
	store_sized(stored + FLAGS_OFFSET, flags, 8, big_endian);
	store_sized(stored + AUX_ACTION_OFFSET, declared_bits(attr->aux_action, 32, big_endian), 4,
		    big_endian);
	memcpy(bytes, stored, attr->size);
}
