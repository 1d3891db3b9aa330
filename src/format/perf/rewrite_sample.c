/* The body of a SAMPLE record, field by field. */
#include "format/perf/rewrite_parts.h"

enum { BRANCH_SIZE = 24, LARGEST_RECORD = UINT16_MAX / 8 * 8 };

struct sample_recoder {
	struct recoder *recoder;
	const struct rewriting *rewriting;
	const struct record *record;
};

static void put_words(struct recoder *recoder, const struct words *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		recode_put(recoder, words_at(words, i), 8);
}

/* A stream may have changed them. */
static void recode_counters(const struct sample_recoder *self)
{
	const struct words *counters = &self->record->sample.counters;

	cursor_words(&self->recoder->in, counters->count);
	put_words(self->recoder, counters, counters->count);
}

static void recode_chain(const struct sample_recoder *self)
{
	recode_numbers(self->recoder, recode_number(self->recoder, 8), 8);
}

static void recode_payload(const struct sample_recoder *self)
{
	const struct trace_format *format = self->record->event->format;
	struct bytes payload = self->record->sample.raw;
	struct text *out = self->recoder->out;

	recode(self->recoder, "4b");
	if (format && recoder_swaps(self->recoder) && !out->failed)
		out->failed = !trace_format_swap(format, payload,
						 (u8 *)out->data + out->length - payload.size);
}

static void recode_branch_flags(struct recoder *recoder)
{
	/* Four marks, cycles, type, speculation, new type, privilege, not taken, reserved. */
	static const u8 widths[] = {1, 1, 1, 1, 16, 4, 2, 4, 3, 1, 30};
	u64 old = cursor_u64(&recoder->in), flags = 0;

	for (unsigned i = 0, first = 0; i < COUNT_OF(widths); first += widths[i++])
		flags |= as_bit_field(bit_field(old, first, widths[i], recoder->in.big_endian),
				      first, widths[i], recoder->big_endian);
	recode_put(recoder, flags, 8);
}

static void recode_branches(const struct sample_recoder *self)
{
	struct recoder *recoder = self->recoder;
	u64 type = self->record->event->attr.branch_sample_type;
	size_t count = cursor_count(&recoder->in, recode_number(recoder, 8), BRANCH_SIZE);

	if (type & BRANCH_HW_INDEX)
		recode_number(recoder, 8);
	for (size_t i = 0; i < count; i++) {
		recode_numbers(recoder, 2, 8);
		recode_branch_flags(recoder);
	}
	if (type & BRANCH_COUNTERS && self->rewriting->portable)
		cursor_words(&recoder->in, count);
	else if (type & BRANCH_COUNTERS)
		recode_numbers(recoder, count, 8);
}

static void recode_user_registers(const struct sample_recoder *self)
{
	recode_numbers(self->recoder, 1 + self->record->sample.user_registers.values.count, 8);
}

static void recode_interrupt_registers(const struct sample_recoder *self)
{
	recode_numbers(self->recoder, 1 + self->record->sample.interrupt_registers.values.count, 8);
}

/* Memory has no layout, so it keeps the recording machine's byte order. */
static void recode_stack(const struct sample_recoder *self)
{
	struct recoder *recoder = self->recoder;
	u64 size = recode_number(recoder, 8);

	if (!size)
		return;
	if (self->rewriting->unwound)
		cursor_skip(&recoder->in, size);
	else
		recode_bytes(recoder, size);
	recode_put(recoder, MIN(self->record->sample.user_stack.size, size), 8);
	cursor_skip(&recoder->in, 8);
}

/* In the kernel's order. The parts of a weight or a data source are the same bits in any order. */
static const struct field {
	u64 bits;
	const char *layout;
	void (*recode)(const struct sample_recoder *self);
} fields[] = {
	{SAMPLE_IDENTIFIER, "8"},
	{SAMPLE_IP, "8"},
	{SAMPLE_TID, "44"},
	{SAMPLE_TIME, "8"},
	{SAMPLE_ADDR, "8"},
	{SAMPLE_ID, "8"},
	{SAMPLE_STREAM_ID, "8"},
	{SAMPLE_CPU, "44"},
	{SAMPLE_PERIOD, "8"},
	{SAMPLE_READ, NULL, recode_counters},
	{SAMPLE_CALLCHAIN, NULL, recode_chain},
	{SAMPLE_RAW, NULL, recode_payload},
	{SAMPLE_BRANCH_STACK, NULL, recode_branches},
	{SAMPLE_REGS_USER, NULL, recode_user_registers},
	{SAMPLE_STACK_USER, NULL, recode_stack},
	{SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT, "8"},
	{SAMPLE_DATA_SRC, "8"},
	{SAMPLE_TRANSACTION, "8"},
	{SAMPLE_REGS_INTR, NULL, recode_interrupt_registers},
	{SAMPLE_PHYS_ADDR, "8"},
	{SAMPLE_CGROUP, "8"},
	{SAMPLE_DATA_PAGE_SIZE, "8"},
	{SAMPLE_CODE_PAGE_SIZE, "8"},
	{SAMPLE_AUX, "8b"},
};

bool sample_stays_the_same(const struct rewriting *rewriting, const struct record *record)
{
	const struct attr *attr = &record->event->attr;

	if (rewriting->big_endian != rewriting->recording->big_endian ||
	    rewritten_fields(rewriting, attr) != attr->sample_type)
		return false;
	return !rewriting->portable || !(record->body.size % 8 || attr->sample_type & SAMPLE_READ ||
					 attr->branch_sample_type & BRANCH_COUNTERS);
}

/* Of a chain that would make the record too long, the outermost frames are left out. */
static void put_chain(const struct sample_recoder *self, const struct words *chain)
{
	const struct record *record = self->record;
	size_t others = PERF_HEADER_SIZE + 8 + record->body.size;

	if (record->sample.fields & SAMPLE_CALLCHAIN)
		others -= 8 + 8 * record->sample.chain.count;
	if (record->sample.fields & SAMPLE_STACK_USER && self->rewriting->unwound)
		others -= record->sample.user_stack.size;

	size_t count = MIN(chain->count, (LARGEST_RECORD - MIN(others, LARGEST_RECORD)) / 8);

	recode_put(self->recoder, count, 8);
	put_words(self->recoder, chain, count);
}

void rewrite_sample(const struct rewriting *rewriting, struct recoder *recoder,
		    const struct record *record, const struct words *chain)
{
	const struct sample_recoder self = {recoder, rewriting, record};
	u64 kept = rewritten_fields(rewriting, &record->event->attr);

	for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
		size_t start = recoder->out->length;
		bool replaced = chain && field->bits == SAMPLE_CALLCHAIN;

		if (record->sample.fields & field->bits && field->layout)
			recode(recoder, field->layout);
		else if (record->sample.fields & field->bits)
			field->recode(&self);
		if (replaced || !(kept & field->bits))
			recoder->out->length = start;
		if (replaced)
			put_chain(&self, chain);
	}
}
