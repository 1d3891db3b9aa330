#include "view/script/sample_json.h"

#include "view/script/hardware_text.h"

static void add_head(struct json *json, u32 fields, const struct visit *visit)
{
	const struct record *record = &visit->record;

	if (fields & FIELD_COMM)
		json_name(json, "comm", visit->thread->comm);
	if (fields & FIELD_PID)
		json_signed(json, "pid", record->pid);
	if (fields & FIELD_TID)
		json_signed(json, "tid", record->tid);
	if (fields & FIELD_CPU)
		json_signed(json, "cpu", record->cpu);
	if (fields & FIELD_TIME) {
		text_seconds(json_raw(json, "time"), record->time, 0, 9);
		json_unsigned(json, "time_ns", record->time);
	}
}

static void add_frame(struct json *json, u32 fields, const struct frame *frame)
{
	bool named = function_is_named(frame->function);

	json_hex(json, "ip", frame->address);
	if (fields & FIELD_SYM)
		json_name(json, "sym", named ? frame->function->name : NULL);
	if (fields & FIELD_SYM && fields & FIELD_SYMOFF && named)
		json_unsigned(json, "symoff", frame->displacement);
	if (fields & FIELD_DSO)
		json_name(json, "dso", frame->function->binary->path);
	if (fields & FIELD_DSOFF)
		json_hex(json, "dsoff", frame->offset);
	if (frame->function->inlined)
		json_bool(json, "inlined", true);
	if (fields & FIELD_SRCLINE && frame->source && frame->source->file) {
		json_name(json, "srcfile", frame->source->file);
		json_unsigned(json, "line", frame->source->line);
	}
}

static void add_frame_object(struct json *json, const char *key, u32 fields, struct frame frame)
{
	json_begin_object(json, key);
	add_frame(json, fields, &frame);
	json_end_object(json);
}

static void add_place(struct json *json, const struct line_format *format,
		      const struct visit *visit)
{
	add_frame(json, format->fields, &visit->place);
	if (!format->stacks)
		return;
	json_begin_array(json, "stack");
	VECTOR_EACH(&visit->stack.frames, frame)
		add_frame_object(json, NULL, format->fields, *frame);
	json_end_array(json);
	if (stack_is_truncated(&visit->stack))
		json_bool(json, "truncated", true);
}

static void add_registers(struct json *json, const char *key, const struct registers *registers,
			  const struct arch *arch)
{
	struct text name = {0};
	size_t index = 0;

	json_begin_object(json, key);
	for (u64 bits = registers->mask; bits; bits &= bits - 1) {
		name.length = 0;
		print_register_name(&name, arch, (unsigned)__builtin_ctzll(bits));
		json_hex(json, text_string(&name), words_at(&registers->values, index++));
	}
	json_end_object(json);
	json->text->failed |= name.failed;
	text_free(&name);
}

static void add_branches(struct json *json, u32 fields, const struct visit *visit)
{
	const struct words *branches = &visit->record.sample.branches;
	u32 end_fields =
		fields & FIELD_BRSTACKSYM ? fields | FIELD_SYM | FIELD_SYMOFF : fields & FIELD_DSO;

	json_begin_array(json, "brstack");
	for (size_t i = 0; i < branches->count; i += 3) {
		struct branch_flags flags =
			branch_flags_of(words_at(branches, i + 2), branches->big_endian);

		json_begin_object(json, NULL);
		add_frame_object(json, "from", end_fields,
				 visit_locate(visit, words_at(branches, i)));
		add_frame_object(json, "to", end_fields,
				 visit_locate(visit, words_at(branches, i + 1)));
		json_bool(json, "mispredicted", flags.mispredicted);
		json_unsigned(json, "cycles", flags.cycles);
		json_string(json, "type", *flags.type ? flags.type : NULL);
		json_end_object(json);
	}
	json_end_array(json);
}

static void add_hardware_fields(struct json *json, u32 fields, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;
	const struct arch *arch = visit->source->recording->arch;

	if (fields & FIELD_ADDR)
		json_hex(json, "addr", sample->addr);
	if (fields & FIELD_DATA_SRC)
		json_hex(json, "data_src", sample->data_source);
	if (fields & FIELD_WEIGHT)
		json_unsigned(json, "weight", sample->weight);
	if (fields & FIELD_INS_LAT)
		json_unsigned(json, "ins_lat", sample->instruction_latency);
	if (fields & FIELD_RETIRE_LAT)
		json_unsigned(json, "retire_lat", sample->retire_latency);
	if (fields & FIELD_IREGS)
		add_registers(json, "iregs", &sample->interrupt_registers, arch);
	if (fields & FIELD_UREGS)
		add_registers(json, "uregs", &sample->user_registers, arch);
	if (fields & (FIELD_BRSTACK | FIELD_BRSTACKSYM))
		add_branches(json, fields, visit);
	if (fields & FIELD_PHYS_ADDR)
		json_hex(json, "phys_addr", sample->physical_address);
	if (fields & FIELD_DATA_PAGE_SIZE)
		json_unsigned(json, "data_page_size", sample->data_page_size);
	if (fields & FIELD_CODE_PAGE_SIZE)
		json_unsigned(json, "code_page_size", sample->code_page_size);
}

static void add_sample(struct json *json, const struct line_format *format,
		       const struct visit *visit)
{
	const struct event *event = visit->record.event;

	if (format->fields & FIELD_PERIOD)
		json_unsigned(json, "period", visit->record.sample.period);
	if (format->fields & FIELD_EVENT)
		json_name(json, "event", format->event);
	if (format->fields & FIELD_TRACE && event->format) {
		json_begin_object(json, "fields");
		trace_format_json(event->format, visit_payload(visit), json);
		json_end_object(json);
	}
	if (format->fields & FIELD_IP)
		add_place(json, format, visit);
	add_hardware_fields(json, format->fields, visit);
}

static void add_other(struct json *json, const struct record *record)
{
	static const char *const kinds[RECORD_OTHER + 1] = {
		[RECORD_MMAP] = "mmap", [RECORD_COMM] = "comm",	    [RECORD_FORK] = "fork",
		[RECORD_EXIT] = "exit", [RECORD_SWITCH] = "switch", [RECORD_LOST] = "lost",
	};

	json_string(json, "record", kinds[record->kind]);
	switch (record->kind) {
	case RECORD_MMAP:
		json_hex(json, "start", record->mmap.start);
		json_hex(json, "length", record->mmap.length);
		json_hex(json, "offset", record->mmap.file_offset);
		json_bool(json, "executable", record->mmap.executable);
		json_bytes(json, "path", record->mmap.path);
		break;
	case RECORD_COMM:
		json_bool(json, "exec", record->comm.exec);
		break;
	case RECORD_FORK:
	case RECORD_EXIT:
		json_signed(json, "ppid", record->task.parent_pid);
		json_signed(json, "ptid", record->task.parent_tid);
		break;
	case RECORD_SWITCH:
		json_bool(json, "out", record->context_switch.out);
		json_bool(json, "preempted", record->context_switch.preempted);
		if (record->context_switch.cpu_wide) {
			json_signed(json, "other_pid", record->context_switch.other_pid);
			json_signed(json, "other_tid", record->context_switch.other_tid);
		}
		break;
	case RECORD_LOST:
		json_unsigned(json, "lost", record->lost);
		break;
	default:
		break;
	}
}

void print_record_json(struct text *text, const struct line_format *format,
		       const struct visit *visit, bool with_file)
{
	struct json json = {text};

	json_begin_object(&json, NULL);
	if (with_file) {
		json_name(&json, "file", visit->source->file);
		json_name(&json, "host", visit->source->host);
	}
	add_head(&json, format->fields, visit);
	if (visit->record.kind == RECORD_SAMPLE)
		add_sample(&json, format, visit);
	else
		add_other(&json, &visit->record);
	json_end_object(&json);
	text_char(text, '\n');
}
