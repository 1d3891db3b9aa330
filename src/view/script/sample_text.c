#include "view/script/sample_text.h"

#include "view/script/ftrace_text.h"
#include "view/script/hardware_text.h"

enum { COMM_WIDTH = 16, ID_WIDTH = 7, NUMBER_WIDTH = 16 };
enum { SOFTWARE_PAGE_FAULTS = 2, SOFTWARE_MINOR_FAULTS = 5, SOFTWARE_MAJOR_FAULTS = 6 };

enum {
	FIELDS_BEFORE_PLACE =
		FIELD_ADDR | FIELD_DATA_SRC | FIELD_WEIGHT | FIELD_INS_LAT | FIELD_RETIRE_LAT,
	FIELDS_AFTER_PLACE = FIELD_IREGS | FIELD_UREGS | FIELD_BRSTACK | FIELD_BRSTACKSYM |
			     FIELD_PHYS_ADDR | FIELD_DATA_PAGE_SIZE | FIELD_CODE_PAGE_SIZE,
};

static void print_thread(struct text *text, const struct line_format *format,
			 const struct visit *visit)
{
	const struct record *record = &visit->record;
	const struct name *comm = visit->thread->comm;
	u32 fields = format->fields;

	if (fields & FIELD_COMM) {
		if (!format->stacks && comm->printable_length < COMM_WIDTH)
			text_repeat(text, ' ', COMM_WIDTH - comm->printable_length);
		text_name(text, comm);
		text_char(text, ' ');
	}
	if (fields & FIELD_PID) {
		text_signed(text, record->pid, ID_WIDTH);
		text_char(text, fields & FIELD_TID ? '/' : ' ');
	}
	if (fields & FIELD_TID) {
		text_signed(text, record->tid, fields & FIELD_PID ? -ID_WIDTH : ID_WIDTH);
		text_char(text, ' ');
	}
}

void print_head(struct text *text, const struct line_format *format, const struct visit *visit)
{
	const struct record *record = &visit->record;

	print_thread(text, format, visit);
	if (format->fields & FIELD_CPU) {
		text_char(text, '[');
		if (record->cpu >= 0 && record->cpu < 1000)
			text_digits(text, (u64)record->cpu, 3);
		else
			text_printf(text, "%03d", record->cpu);
		text_put(text, "] ");
	}
	if (format->fields & FIELD_TIME) {
		text_seconds(text, record->time, 5, format->decimals);
		text_put(text, ": ");
	}
}

static void print_place(struct text *text, const struct line_format *format,
			const struct visit *visit)
{
	if (!format->stacks) {
		text_char(text, ' ');
		print_frame(text, format->fields, &visit->place);
		return;
	}
	text_char(text, '\n');
	print_stack(text, format->fields, visit, format->stack_texts);
}

static bool is_page_fault(const struct attr *attr)
{
	return attr->type == EVENT_SOFTWARE &&
	       (attr->config == SOFTWARE_PAGE_FAULTS || attr->config == SOFTWARE_MINOR_FAULTS ||
		attr->config == SOFTWARE_MAJOR_FAULTS);
}

static void print_before_place(struct text *text, u32 fields, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;

	if (fields & FIELD_ADDR && is_page_fault(&visit->record.event->attr)) {
		struct frame data = visit_locate(visit, sample->addr);

		print_frame(text, fields & ~(u32)FIELD_SRCLINE, &data);
	} else if (fields & FIELD_ADDR) {
		text_hex(text, sample->addr, NUMBER_WIDTH);
	}
	if (fields & FIELD_DATA_SRC)
		print_data_source(text, sample->data_source);
	if (fields & FIELD_WEIGHT)
		text_unsigned(text, sample->weight, NUMBER_WIDTH);
	if (fields & FIELD_INS_LAT)
		text_unsigned(text, sample->instruction_latency, NUMBER_WIDTH);
	if (fields & FIELD_RETIRE_LAT)
		text_unsigned(text, sample->retire_latency, NUMBER_WIDTH);
}

static void print_branch_end(struct text *text, u32 fields, const struct visit *visit, u64 address)
{
	struct frame frame = {0};

	if (fields & FIELD_DSO || !(fields & FIELD_BRSTACK))
		frame = visit_locate(visit, address);
	if (fields & FIELD_BRSTACK)
		text_address(text, address);
	else
		print_function(text, &frame, true);
	print_binary(text, fields, &frame);
	text_char(text, '/');
}

static void print_branches(struct text *text, u32 fields, const struct visit *visit)
{
	const struct words *branches = &visit->record.sample.branches;

	for (size_t i = 0; i < branches->count; i += 3) {
		text_char(text, ' ');
		print_branch_end(text, fields, visit, words_at(branches, i));
		print_branch_end(text, fields, visit, words_at(branches, i + 1));
		print_branch_flags(
			text, branch_flags_of(words_at(branches, i + 2), branches->big_endian));
		text_char(text, ' ');
	}
}

static void print_after_place(struct text *text, u32 fields, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;
	const struct arch *arch = visit->source->recording->arch;

	if (fields & FIELD_IREGS)
		print_registers(text, &sample->interrupt_registers, arch);
	if (fields & FIELD_UREGS)
		print_registers(text, &sample->user_registers, arch);
	if (fields & (FIELD_BRSTACK | FIELD_BRSTACKSYM))
		print_branches(text, fields, visit);
	if (fields & FIELD_PHYS_ADDR)
		text_hex(text, sample->physical_address, NUMBER_WIDTH);
	if (fields & FIELD_DATA_PAGE_SIZE)
		print_page_size(text, sample->data_page_size);
	if (fields & FIELD_CODE_PAGE_SIZE)
		print_page_size(text, sample->code_page_size);
}

void print_sample(struct text *text, const struct line_format *format, const struct visit *visit)
{
	u32 fields = format->fields;

	print_head(text, format, visit);
	if (fields & FIELD_PERIOD) {
		text_unsigned(text, visit->record.sample.period, 10);
		text_char(text, ' ');
	}
	if (fields & FIELD_EVENT)
		text_name(text, format->event_label);
	if (fields & FIELD_TRACE && visit->record.event->call_role != CALL_NONE)
		print_traced_call(text, visit);
	else if (fields & FIELD_TRACE)
		visit_print_trace(visit, text);
	if (fields & FIELDS_BEFORE_PLACE)
		print_before_place(text, fields, visit);
	if (fields & FIELD_IP)
		print_place(text, format, visit);
	if (fields & FIELDS_AFTER_PLACE)
		print_after_place(text, fields, visit);
	text_char(text, '\n');
}
