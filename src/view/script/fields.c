#include "view/script/fields.h"

#include "base/scan.h"
#include "unwind/stack.h"

enum {
	PLACE_FIELDS = FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO,
	HEAD_FIELDS = FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_EVENT,
	MEMORY_FIELDS = FIELD_ADDR | FIELD_DATA_SRC | FIELD_WEIGHT | FIELD_INS_LAT |
			FIELD_RETIRE_LAT | FIELD_PHYS_ADDR | FIELD_DATA_PAGE_SIZE |
			FIELD_CODE_PAGE_SIZE,
};

static const struct known_field {
	const char *name;
	enum field field;
	u64 needs;		 /* any of these sample fields; 0: none */
	const char *record_flag; /* how to record it; NULL: going without is no error */
} known_fields[] = {
	{"comm", FIELD_COMM},
	{"pid", FIELD_PID, SAMPLE_TID},
	{"tid", FIELD_TID, SAMPLE_TID},
	{"cpu", FIELD_CPU, SAMPLE_CPU, "--sample-cpu"},
	{"time", FIELD_TIME, SAMPLE_TIME},
	{"period", FIELD_PERIOD},
	{"event", FIELD_EVENT},
	{"trace", FIELD_TRACE, SAMPLE_RAW},
	{"ip", FIELD_IP},
	{"sym", FIELD_SYM},
	{"symoff", FIELD_SYMOFF},
	{"dso", FIELD_DSO},
	{"dsoff", FIELD_DSOFF},
	{"srcline", FIELD_SRCLINE},
	{"addr", FIELD_ADDR, SAMPLE_ADDR, "-d"},
	{"data_src", FIELD_DATA_SRC, SAMPLE_DATA_SRC, "-d"},
	{"weight", FIELD_WEIGHT, SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT, "-W"},
	{"ins_lat", FIELD_INS_LAT, SAMPLE_WEIGHT_STRUCT, "-W"},
	{"retire_lat", FIELD_RETIRE_LAT, SAMPLE_WEIGHT_STRUCT, "-W"},
	{"iregs", FIELD_IREGS, SAMPLE_REGS_INTR, "--intr-regs"},
	{"uregs", FIELD_UREGS, SAMPLE_REGS_USER, "--user-regs"},
	{"brstack", FIELD_BRSTACK, SAMPLE_BRANCH_STACK, "-b"},
	{"brstacksym", FIELD_BRSTACKSYM, SAMPLE_BRANCH_STACK, "-b"},
	{"phys_addr", FIELD_PHYS_ADDR, SAMPLE_PHYS_ADDR, "--phys-data"},
	{"data_page_size", FIELD_DATA_PAGE_SIZE, SAMPLE_DATA_PAGE_SIZE, "--data-page-size"},
	{"code_page_size", FIELD_CODE_PAGE_SIZE, SAMPLE_CODE_PAGE_SIZE, "--code-page-size"},
};

static struct error *no_such_field(struct bytes name)
{
	struct text list = {0};

	for (size_t i = 0; i < COUNT_OF(known_fields); i++)
		text_printf(&list, "%s%s", i ? ", " : "", known_fields[i].name);

	struct error *error =
		error_new(ERROR_USAGE, "-F: the field '%.*s' is not supported; these are: %s",
			  (int)name.size, name.data, text_string(&list));

	text_free(&list);
	return error;
}

static struct error *parse_change(const char *list, struct field_change *change)
{
	bool relative = false;
	struct bytes name;

	for (const char *at = list; scan_item(&at, ",", &name);) {
		bool removes = name.data[0] == '-', has_sign = removes || name.data[0] == '+';
		u32 field = 0;

		name = (struct bytes){name.data + has_sign, name.size - has_sign};
		for (size_t i = 0; i < COUNT_OF(known_fields); i++)
			if (bytes_equal(name, bytes_of(known_fields[i].name)))
				field = known_fields[i].field;
		if (!field)
			return no_such_field(name);
		if (has_sign ? change->replaces_defaults : relative)
			return error_new(ERROR_USAGE, "-F: '%s' mixes plain fields with + and -",
					 list);
		relative = has_sign;
		change->replaces_defaults = !has_sign;
		change->added = removes ? change->added & ~field : change->added | field;
		change->removed = removes ? change->removed | field : change->removed & ~field;
	}
	change->replaces_defaults = !relative;
	return NULL;
}

static void apply_change(struct field_change *to, struct field_change change)
{
	if (change.replaces_defaults)
		*to = (struct field_change){.replaces_defaults = true};
	to->added = (to->added & ~change.removed) | change.added;
	to->removed = (to->removed & ~change.added) | change.removed;
}

struct error *field_choice_parse(struct field_choice *choice, const char *list)
{
	static const char *const prefixes[] = {
		[EVENT_HARDWARE] = "hw:",      [EVENT_SOFTWARE] = "sw:",
		[EVENT_TRACEPOINT] = "trace:", [EVENT_RAW] = "raw:",
		[EVENT_BREAKPOINT] = "break:",
	};
	struct field_change change = {0};

	for (size_t type = 0; type < COUNT_OF(prefixes); type++) {
		if (prefixes[type] && bytes_start_with(bytes_of(list), prefixes[type])) {
			TRY(parse_change(list + strlen(prefixes[type]), &change));
			apply_change(&choice->by_type[type], change);
			return NULL;
		}
	}
	TRY(parse_change(list, &change));
	if (change.replaces_defaults && !change.added)
		return error_new(ERROR_USAGE, "-F: the list of fields is empty");
	for (size_t type = 0; type < COUNT_OF(choice->by_type); type++)
		apply_change(&choice->by_type[type], change);
	return NULL;
}

static const struct field_change *change_for(const struct field_choice *choice,
					     const struct event *event)
{
	return &choice->by_type[MIN(event->attr.type, COUNT_OF(choice->by_type) - 1)];
}

u32 fields_of_event(const struct field_choice *choice, const struct event *event, bool with_stacks)
{
	const struct field_change *change = change_for(choice, event);
	u32 fields = HEAD_FIELDS | FIELD_PERIOD | PLACE_FIELDS;

	if (event->attr.type == EVENT_TRACEPOINT)
		fields = HEAD_FIELDS | FIELD_TRACE |
			 (with_stacks && event_has_stacks(event) ? PLACE_FIELDS : 0);
	else if (event->attr.type == EVENT_RAW)
		fields |= MEMORY_FIELDS;
	if (change->replaces_defaults)
		fields = 0;
	fields = (fields | change->added) & ~change->removed;
	for (size_t i = 0; i < COUNT_OF(known_fields); i++)
		if (known_fields[i].needs && !(event->attr.sample_type & known_fields[i].needs))
			fields &= ~(u32)known_fields[i].field;
	return fields & FIELD_DSOFF ? fields | FIELD_DSO : fields;
}

struct error *field_choice_check(const struct field_choice *choice, const struct session *session)
{
	u32 asked = 0, available = 0;

	for (size_t i = 0; i < session->source_count; i++) {
		VECTOR_EACH(&session->recordings[i]->events, event) {
			asked |= change_for(choice, *event)->added;
			available |= fields_of_event(choice, *event, true);
		}
	}
	for (size_t i = 0; i < COUNT_OF(known_fields); i++) {
		const struct known_field *known = &known_fields[i];

		if (known->record_flag && asked & ~available & known->field)
			return error_new(
				ERROR_FAILED,
				"-F: no sample has the field '%s'; it needs `perf record %s`",
				known->name, known->record_flag);
	}
	return NULL;
}
