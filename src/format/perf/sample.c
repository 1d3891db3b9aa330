#include "format/perf/sample.h"

enum {
	LEADING_FIELDS = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR |
			 SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_PERIOD,
};

static size_t words_for(u64 format, u64 fields)
{
	size_t count = 0;

	for (u64 bits = format & fields; bits; bits &= bits - 1)
		count++;
	return count;
}

static size_t time_words(u64 format)
{
	return words_for(format, READ_TIME_ENABLED | READ_TIME_RUNNING);
}

static size_t member_words(u64 format)
{
	return 1 + words_for(format, READ_ID | READ_LOST);
}

static struct words cursor_counters(struct cursor *body, u64 format)
{
	u64 words = time_words(format) + member_words(format);

	if (format & READ_GROUP) {
		struct cursor ahead = *body;
		u64 members = cursor_u64(&ahead);

		words = 1 + time_words(format) + MIN(members, UINT16_MAX) * member_words(format);
	}
	return cursor_words(body, words);
}

size_t sample_counter_count(const struct record *record)
{
	u64 format = record->event->attr.read_format;

	if (!(record->sample.fields & SAMPLE_READ) || !(format & READ_ID))
		return 0;
	return format & READ_GROUP ? (size_t)words_at(&record->sample.counters, 0) : 1;
}

struct counter sample_counter(const struct record *record, size_t index)
{
	const struct words *words = &record->sample.counters;
	u64 format = record->event->attr.read_format;
	size_t after_times = 1 + time_words(format);

	if (!(format & READ_GROUP))
		return (struct counter){words_at(words, after_times), words_at(words, 0)};

	size_t member = after_times + index * member_words(format);

	return (struct counter){words_at(words, member + 1), words_at(words, member), member};
}

static struct words cursor_branches(struct cursor *body, u64 branch_type)
{
	u64 count = cursor_count(body, cursor_u64(body), 24);

	if (branch_type & BRANCH_HW_INDEX)
		cursor_skip(body, 8);

	struct words branches = cursor_words(body, 3 * count);

	if (branch_type & BRANCH_COUNTERS)
		cursor_words(body, count);
	return branches;
}

static struct registers cursor_registers(struct cursor *body, u64 mask)
{
	u64 abi = cursor_u64(body);

	if (!abi)
		mask = 0;
	return (struct registers){abi, mask, cursor_words(body, (u64)__builtin_popcountll(mask))};
}

/* The kernel reserves the full size, and then says how much of it the stack filled. */
static struct bytes cursor_stack(struct cursor *body)
{
	struct bytes stack = cursor_bytes(body, cursor_u64(body));

	if (stack.size) {
		u64 filled = cursor_u64(body);

		stack.size = (size_t)MIN(stack.size, filled);
	}
	return stack;
}

static void decode_memory_fields(struct cursor *body, const struct attr *attr,
				 struct sample *sample)
{
	u64 fields = attr->sample_type;

	/* The kernel declares the parts so that they are the same bits in both byte orders. */
	if (fields & (SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT)) {
		u64 weight = cursor_u64(body);
		bool parts = fields & SAMPLE_WEIGHT_STRUCT;

		sample->weight = parts ? (u32)weight : weight;
		sample->instruction_latency = parts ? (u16)(weight >> 32) : 0;
		sample->retire_latency = parts ? (u16)(weight >> 48) : 0;
	}
	if (fields & SAMPLE_DATA_SRC)
		sample->data_source = cursor_u64(body);
	if (fields & SAMPLE_TRANSACTION)
		cursor_skip(body, 8);
	if (fields & SAMPLE_REGS_INTR)
		sample->interrupt_registers = cursor_registers(body, attr->sample_regs_intr);
	if (fields & SAMPLE_PHYS_ADDR)
		sample->physical_address = cursor_u64(body);
	if (fields & SAMPLE_CGROUP)
		cursor_skip(body, 8);
	if (fields & SAMPLE_DATA_PAGE_SIZE)
		sample->data_page_size = cursor_u64(body);
	if (fields & SAMPLE_CODE_PAGE_SIZE)
		sample->code_page_size = cursor_u64(body);
	if (fields & SAMPLE_AUX)
		cursor_skip(body, cursor_u64(body));
}

static void decode_long_fields(struct cursor *body, const struct attr *attr, struct sample *sample)
{
	u64 fields = attr->sample_type;

	if (fields & SAMPLE_READ)
		sample->counters = cursor_counters(body, attr->read_format);
	if (fields & SAMPLE_CALLCHAIN) {
		sample->chain = cursor_words(body, cursor_u64(body));
		sample->deferred_chain.count = 0;
	}
	if (fields & SAMPLE_RAW)
		sample->raw = cursor_bytes(body, cursor_u32(body));
	if (fields & SAMPLE_BRANCH_STACK)
		sample->branches = cursor_branches(body, attr->branch_sample_type);
	if (fields & SAMPLE_REGS_USER)
		sample->user_registers = cursor_registers(body, attr->sample_regs_user);
	if (fields & SAMPLE_STACK_USER)
		sample->user_stack = cursor_stack(body);
	if (fields >= SAMPLE_WEIGHT)
		decode_memory_fields(body, attr, sample);
}

void sample_decode(struct cursor *body, struct record *record)
{
	const struct attr *attr = &record->event->attr;
	struct sample *sample = &record->sample;
	struct cursor head = *body; /* a copy can live in registers */
	u64 fields = attr->sample_type;

	sample->fields = fields;
	if (fields & SAMPLE_IDENTIFIER)
		cursor_skip(&head, 8);
	sample->ip = fields & SAMPLE_IP ? cursor_u64(&head) : 0;
	if (fields & SAMPLE_TID) {
		record->pid = (s32)cursor_u32(&head);
		record->tid = (s32)cursor_u32(&head);
	}
	if (fields & SAMPLE_TIME)
		record->time = cursor_u64(&head);
	if (fields & SAMPLE_ADDR)
		sample->addr = cursor_u64(&head);
	if (fields & SAMPLE_ID)
		cursor_skip(&head, 8);
	if (fields & SAMPLE_STREAM_ID)
		cursor_skip(&head, 8);
	if (fields & SAMPLE_CPU) {
		record->cpu = (s32)cursor_u32(&head);
		cursor_skip(&head, 4);
	}
	sample->period = fields & SAMPLE_PERIOD ? cursor_u64(&head) : attr->sample_period;
	*body = head;
	if (fields & ~(u64)LEADING_FIELDS)
		decode_long_fields(body, attr, sample);
}
