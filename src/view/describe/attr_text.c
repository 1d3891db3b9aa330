/* An attribute, field by field, in perf's words and order. */
#include "event/generic.h"
#include "format/describe/details.h"
#include "view/describe/words.h"

struct bit_name {
	u64 bit;
	const char *name;
};

#define SAMPLE(name)                 \
	{                            \
		SAMPLE_##name, #name \
	}

static const struct bit_name sample_fields[] = {
	SAMPLE(IP),
	SAMPLE(TID),
	SAMPLE(TIME),
	SAMPLE(ADDR),
	SAMPLE(READ),
	SAMPLE(CALLCHAIN),
	SAMPLE(ID),
	SAMPLE(CPU),
	SAMPLE(PERIOD),
	SAMPLE(STREAM_ID),
	SAMPLE(RAW),
	SAMPLE(BRANCH_STACK),
	SAMPLE(REGS_USER),
	SAMPLE(STACK_USER),
	SAMPLE(IDENTIFIER),
	SAMPLE(REGS_INTR),
	SAMPLE(DATA_SRC),
	SAMPLE(WEIGHT),
	SAMPLE(PHYS_ADDR),
	SAMPLE(AUX),
	SAMPLE(CGROUP),
	SAMPLE(DATA_PAGE_SIZE),
	SAMPLE(CODE_PAGE_SIZE),
	SAMPLE(WEIGHT_STRUCT),
	SAMPLE(TRANSACTION),
	{0},
};

static const struct bit_name read_fields[] = {
	{READ_TIME_ENABLED, "TOTAL_TIME_ENABLED"},
	{READ_TIME_RUNNING, "TOTAL_TIME_RUNNING"},
	{READ_ID, "ID"},
	{READ_GROUP, "GROUP"},
	{READ_LOST, "LOST"},
	{0},
};

static const struct bit_name branch_kinds[] = {
	{BIT(0), "USER"},	{BIT(1), "KERNEL"},	{BIT(2), "HV"},
	{BIT(3), "ANY"},	{BIT(4), "ANY_CALL"},	{BIT(5), "ANY_RETURN"},
	{BIT(6), "IND_CALL"},	{BIT(7), "ABORT_TX"},	{BIT(8), "IN_TX"},
	{BIT(9), "NO_TX"},	{BIT(10), "COND"},	{BIT(11), "CALL_STACK"},
	{BIT(12), "IND_JUMP"},	{BIT(13), "CALL"},	{BIT(14), "NO_FLAGS"},
	{BIT(15), "NO_CYCLES"}, {BIT(16), "TYPE_SAVE"}, {BIT(17), "HW_INDEX"},
	{BIT(18), "PRIV_SAVE"}, {BIT(19), "COUNTERS"},	{0},
};

static const char *const flag_names[] = {
	[ATTR_DISABLED] = "disabled",
	[ATTR_INHERIT] = "inherit",
	[ATTR_PINNED] = "pinned",
	[ATTR_EXCLUSIVE] = "exclusive",
	[ATTR_EXCLUDE_USER] = "exclude_user",
	[ATTR_EXCLUDE_KERNEL] = "exclude_kernel",
	[ATTR_EXCLUDE_HV] = "exclude_hv",
	[ATTR_EXCLUDE_IDLE] = "exclude_idle",
	[ATTR_MMAP] = "mmap",
	[ATTR_COMM] = "comm",
	[ATTR_FREQ] = "freq",
	[ATTR_INHERIT_STAT] = "inherit_stat",
	[ATTR_ENABLE_ON_EXEC] = "enable_on_exec",
	[ATTR_TASK] = "task",
	[ATTR_WATERMARK] = "watermark",
	[ATTR_PRECISE_IP] = "precise_ip",
	[ATTR_MMAP_DATA] = "mmap_data",
	[ATTR_SAMPLE_ID_ALL] = "sample_id_all",
	[ATTR_EXCLUDE_HOST] = "exclude_host",
	[ATTR_EXCLUDE_GUEST] = "exclude_guest",
	[ATTR_EXCLUDE_CALLCHAIN_KERNEL] = "exclude_callchain_kernel",
	[ATTR_EXCLUDE_CALLCHAIN_USER] = "exclude_callchain_user",
	[ATTR_MMAP2] = "mmap2",
	[ATTR_COMM_EXEC] = "comm_exec",
	[ATTR_USE_CLOCKID] = "use_clockid",
	[ATTR_CONTEXT_SWITCH] = "context_switch",
	[ATTR_WRITE_BACKWARD] = "write_backward",
	[ATTR_NAMESPACES] = "namespaces",
	[ATTR_KSYMBOL] = "ksymbol",
	[ATTR_BPF_EVENT] = "bpf_event",
	[ATTR_AUX_OUTPUT] = "aux_output",
	[ATTR_CGROUP] = "cgroup",
	[ATTR_TEXT_POKE] = "text_poke",
	[ATTR_BUILD_ID] = "build_id",
	[ATTR_INHERIT_THREAD] = "inherit_thread",
	[ATTR_REMOVE_ON_EXEC] = "remove_on_exec",
	[ATTR_SIGTRAP] = "sigtrap",
	[ATTR_DEFER_CALLCHAIN] = "defer_callchain",
	[ATTR_DEFER_OUTPUT] = "defer_output",
};

static const char *const aux_action_names[] = {"aux_start_paused", "aux_pause", "aux_resume"};

struct fields {
	struct text *text;
	const char *equals;
};

/* Bits that are newer than the table come last, as a number. */
static void text_bits(struct text *text, u64 bits, const struct bit_name *names)
{
	for (; names->name; names++) {
		if (!(bits & names->bit))
			continue;
		bits &= ~names->bit;
		text_printf(text, "%s%s", names->name, bits ? "|" : "");
	}
	if (bits)
		text_printf(text, "%#" PRIx64, bits);
}

const char *sample_field_name(u64 field)
{
	const struct bit_name *entry = sample_fields;

	while (entry->name && entry->bit != field)
		entry++;
	return entry->name;
}

static void decimal(const struct fields *fields, const char *name, u64 value)
{
	if (value)
		text_printf(fields->text, ", %s%s%" PRIu64, name, fields->equals, value);
}

static void hexadecimal(const struct fields *fields, const char *name, u64 value)
{
	if (value)
		text_printf(fields->text, ", %s%s%#" PRIx64, name, fields->equals, value);
}

static void bit_set(const struct fields *fields, const char *name, u64 bits,
		    const struct bit_name *names)
{
	if (!bits)
		return;
	text_printf(fields->text, ", %s%s", name, fields->equals);
	text_bits(fields->text, bits, names);
}

/* A PMU's name comes from the recording; perf takes it from the machine that reads. */
static void explain_type(struct text *text, const struct recording *recording, u32 type)
{
	const struct generic_name *generic = generic_type(type);
	struct bytes name =
		!generic || type == EVENT_RAW ? pmu_name(recording, type) : bytes_of("");

	if (!name.size && generic)
		name = bytes_of(generic->constant);
	if (!name.size)
		return;
	text_put(text, " (");
	text_escaped(text, name);
	text_char(text, ')');
}

/* The "system:event" that begins a tracepoint's name, unless the user has renamed it. */
static void explain_tracepoint(struct text *text, const char *name)
{
	size_t system = strcspn(name, ":/");

	if (name[system] != ':')
		return;
	text_put(text, " (");
	text_escaped(text, (struct bytes){(const u8 *)name,
					  system + 1 + strcspn(name + system + 1, ":/")});
	text_char(text, ')');
}

static void explain_generic(struct text *text, const struct recording *recording,
			    const struct attr *attr)
{
	const struct generic_name *generic = generic_event(attr);
	struct cache_event cache;

	if (!generic && !generic_cache_event(attr, &cache))
		return;

	struct bytes pmu =
		generic_pmu(attr) ? pmu_name(recording, generic_pmu(attr)) : bytes_of("");
	const char *slash = pmu.size ? "/" : "";

	text_put(text, " (");
	text_escaped(text, pmu);
	text_put(text, slash);
	if (generic)
		text_put(text, generic->constant);
	else
		text_printf(text, "%s | %s | %s", cache.result->constant, cache.operation->constant,
			    cache.cache->constant);
	text_printf(text, "%s)", slash);
}

static void flags(const struct fields *fields, const struct attr *attr)
{
	for (unsigned flag = 0; flag < COUNT_OF(flag_names); flag++)
		if (flag_names[flag])
			decimal(fields, flag_names[flag],
				flag == ATTR_PRECISE_IP ? attr->precise_ip : attr_has(attr, flag));
}

static void later_fields(const struct fields *fields, const struct attr *attr)
{
	decimal(fields, "{ wakeup_events, wakeup_watermark }", attr->wakeup_events);
	decimal(fields, "bp_type", attr->bp_type);
	hexadecimal(fields, "{ bp_addr, config1 }", attr->config1);
	hexadecimal(fields, "{ bp_len, config2 }", attr->config2);
	bit_set(fields, "branch_sample_type", attr->branch_sample_type, branch_kinds);
	hexadecimal(fields, "sample_regs_user", attr->sample_regs_user);
	decimal(fields, "sample_stack_user", attr->sample_stack_user);
	if (attr->clockid)
		text_printf(fields->text, ", clockid%s%" PRId32, fields->equals, attr->clockid);
	hexadecimal(fields, "sample_regs_intr", attr->sample_regs_intr);
	decimal(fields, "aux_watermark", attr->aux_watermark);
	decimal(fields, "sample_max_stack", attr->sample_max_stack);
	decimal(fields, "aux_sample_size", attr->aux_sample_size);
	decimal(fields, "sig_data", attr->sig_data);
	for (unsigned bit = 0; bit < COUNT_OF(aux_action_names); bit++)
		decimal(fields, aux_action_names[bit], attr->aux_action >> bit & 1);
	hexadecimal(fields, "config3", attr->config3);
	hexadecimal(fields, "config4", attr->config4);
}

void text_attr(struct text *text, const struct recording *recording, const struct event *event,
	       const char *equals)
{
	const struct attr *attr = &event->attr;
	const struct fields fields = {text, equals};

	text_printf(text, "type%s%" PRIu32, equals, attr->type);
	explain_type(text, recording, attr->type);
	decimal(&fields, "size", attr->size);
	text_printf(text, ", config%s%#" PRIx64, equals, attr->config);
	if (attr->type == EVENT_TRACEPOINT)
		explain_tracepoint(text, event->name);
	else
		explain_generic(text, recording, attr);
	decimal(&fields, "{ sample_period, sample_freq }", attr->sample_period);
	bit_set(&fields, "sample_type", attr->sample_type, sample_fields);
	bit_set(&fields, "read_format", attr->read_format, read_fields);
	flags(&fields, attr);
	later_fields(&fields, attr);
}
