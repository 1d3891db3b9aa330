#include "event/attr.h"

#include "base/cursor.h"

enum { ATTR_FIRST_SIZE = 64, AUX_ACTION_BITS = 3 };

/* The first `count` one-bit fields of a word, with the first declared one as bit 0. */
static u64 declared_bits(u64 word, unsigned count, bool big_endian)
{
	u64 bits = 0;

	for (unsigned i = 0; i < count; i++)
		bits |= bit_field(word, i, 1, big_endian) << i;
	return bits;
}

static void decode_flags(struct attr *attr, struct cursor *cursor)
{
	u64 word = cursor_u64(cursor);

	attr->precise_ip = (u8)bit_field(word, ATTR_PRECISE_IP, 2, cursor->big_endian);
	attr->flags = declared_bits(word, 64, cursor->big_endian) & ~((u64)3 << ATTR_PRECISE_IP);
}

static u32 decode_aux_action(struct cursor *cursor)
{
	u64 word = (u64)cursor_u32(cursor) << (cursor->big_endian ? 32 : 0);

	return (u32)declared_bits(word, AUX_ACTION_BITS, cursor->big_endian);
}

/* The attribute alone, without what its container holds beyond the size that it states. */
static struct cursor stated_part(struct bytes bytes, bool big_endian)
{
	struct cursor cursor = cursor_over(bytes, big_endian);

	cursor_skip(&cursor, 4);
	u32 size = cursor_u32(&cursor);

	bytes.size = MIN(bytes.size, MAX(size, (u32)ATTR_FIRST_SIZE));
	return cursor_over(bytes, big_endian);
}

void attr_decode(struct attr *attr, struct bytes bytes, bool big_endian)
{
	/* A short attribute runs the cursor dry, which gives the zeros that its tail stands for. */
	struct cursor cursor = stated_part(bytes, big_endian);

	attr->type = cursor_u32(&cursor);
	attr->size = cursor_u32(&cursor);
	attr->config = cursor_u64(&cursor);
	attr->sample_period = cursor_u64(&cursor);
	attr->sample_type = cursor_u64(&cursor);
	attr->read_format = cursor_u64(&cursor);
	decode_flags(attr, &cursor);
	attr->wakeup_events = cursor_u32(&cursor);
	attr->bp_type = cursor_u32(&cursor);
	attr->config1 = cursor_u64(&cursor);
	attr->config2 = cursor_u64(&cursor);
	attr->branch_sample_type = cursor_u64(&cursor);
	attr->sample_regs_user = cursor_u64(&cursor);
	attr->sample_stack_user = cursor_u32(&cursor);
	attr->clockid = (s32)cursor_u32(&cursor);
	attr->sample_regs_intr = cursor_u64(&cursor);
	attr->aux_watermark = cursor_u32(&cursor);
	attr->sample_max_stack = cursor_u16(&cursor);
	cursor_skip(&cursor, 2);
	attr->aux_sample_size = cursor_u32(&cursor);
	attr->aux_action = decode_aux_action(&cursor);
	attr->sig_data = cursor_u64(&cursor);
	attr->config3 = cursor_u64(&cursor);
	attr->config4 = cursor_u64(&cursor);
}
