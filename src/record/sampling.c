#include "record/sampling.h"

#include <linux/perf_event.h>
#include <time.h>

#include "event/generic.h"

/* What also ends every record that is not a sample. It is the same for all events. */
#define TRAILER_FIELDS (SAMPLE_TID | SAMPLE_TIME | SAMPLE_CPU | SAMPLE_IDENTIFIER)

static u64 choose_frequency(const struct event_choices *choices,
			    const struct record_options *options, struct notes *notes)
{
	u64 wanted = options->frequency ?: DEFAULT_FREQUENCY;
	u64 limit = (u64)kernel_setting("perf_event_max_sample_rate", DEFAULT_FREQUENCY);
	bool is_used = false;

	VECTOR_EACH(choices, choice)
		is_used |= !choice->attr.sample_period && !options->period &&
			   (options->frequency || choice->attr.type != EVENT_TRACEPOINT);
	if (is_used && wanted > limit && wanted != UINT64_MAX)
		notes_add(notes,
			  "sampled at %" PRIu64 " Hz, not %" PRIu64
			  ": that is kernel.perf_event_max_sample_rate",
			  limit, wanted);
	return MIN(wanted, limit);
}

static void set_rate(struct attr *attr, const struct record_options *options, u64 frequency)
{
	if (attr->sample_period)
		return;
	if (options->period) {
		attr->sample_period = options->period;
	} else if (attr->type == EVENT_TRACEPOINT && !options->frequency) {
		attr->sample_period = 1;
		attr->sample_type |= SAMPLE_PERIOD;
	} else {
		attr->sample_period = frequency;
		attr->flags |= BIT(ATTR_FREQ);
	}
}

static void set_call_graph(struct attr *attr, const struct record_options *options,
			   const struct arch *arch)
{
	if (options->call_graph == CALL_GRAPH_NONE)
		return;
	attr->sample_type |= SAMPLE_CALLCHAIN;
	attr->sample_max_stack = options->max_stack;
	if (options->call_graph == CALL_GRAPH_FP) {
		attr->sample_regs_user = arch ? arch->chain_registers : 0;
	} else if (options->call_graph == CALL_GRAPH_DWARF) {
		attr->sample_type |= SAMPLE_STACK_USER;
		attr->sample_regs_user = arch->unwinding_registers;
		attr->sample_stack_user = options->stack_size ?: DEFAULT_STACK_SIZE;
		attr->flags |= BIT(ATTR_EXCLUDE_CALLCHAIN_USER);
	} else {
		attr->sample_type |= SAMPLE_BRANCH_STACK;
		/* Flags and cycles would cost the read of one more register for each call. */
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | BRANCH_CALL_STACK |
					   BRANCH_NO_FLAGS | BRANCH_NO_CYCLES;
	}
	if (attr->sample_regs_user)
		attr->sample_type |= SAMPLE_REGS_USER;
}

static void set_levels(struct event_choice *choice, const struct record_options *options)
{
	if (choice->has_levels || options->only_user == options->only_kernel)
		return;
	choice->attr.flags |= BIT(options->only_user ? ATTR_EXCLUDE_KERNEL : ATTR_EXCLUDE_USER);
	choice->has_levels = true;
}

static void set_fields(struct attr *attr, const struct record_options *options)
{
	if (attr_has(attr, ATTR_FREQ) || options->periods)
		attr->sample_type |= SAMPLE_PERIOD;
	if (attr->type == EVENT_TRACEPOINT || options->raw_samples)
		attr->sample_type |= SAMPLE_RAW;
	if (options->data_addresses)
		attr->sample_type |= SAMPLE_ADDR | SAMPLE_DATA_SRC;
	if (options->branches) {
		attr->sample_type |= SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	}
}

/* With :S only the leader samples, and its samples hold the counts of the whole group. */
static void set_reading(struct event_choices *choices, struct event_choice *choice)
{
	const struct event_choice *leader = &choices->items[choice->leader];
	struct attr *attr = &choice->attr;

	attr->read_format = READ_ID;
	if (!leader->reads_group && !choice->reads_group) {
		attr->read_format |= READ_LOST;
		return;
	}
	attr->sample_type |= SAMPLE_READ;
	if (!leader->reads_group)
		return;
	attr->read_format |= READ_GROUP;
	if (choice != leader) {
		attr->sample_period = 0;
		attr->flags &= ~BIT(ATTR_FREQ);
		attr->sample_type = leader->attr.sample_type;
	}
}

static u64 common_fields(const struct event_choices *choices, const struct record_options *options,
			 enum target_kind kind)
{
	u64 fields = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME;

	if (choices->count > 1)
		fields |= SAMPLE_IDENTIFIER;
	if (options->sample_cpu || options->raw_samples || options->target.cpus ||
	    kind == TARGET_CPUS)
		fields |= SAMPLE_CPU;
	VECTOR_EACH(choices, choice)
		if (choice->attr.type == EVENT_TRACEPOINT)
			fields |= SAMPLE_CPU;
	return fields;
}

struct error *sampling_configure(struct event_choices *choices,
				 const struct record_options *options, const struct arch *arch,
				 enum target_kind kind, struct notes *notes)
{
	if (options->call_graph == CALL_GRAPH_DWARF && !arch)
		return error_new(ERROR_FAILED, "--call-graph dwarf: unknown architecture");
	if (!choices->count) {
		TRY(event_choices_parse(choices, "cycles"));
		VECTOR_EACH(choices, choice)
			choice->most_precise = true;
	}

	u64 fields = common_fields(choices, options, kind);
	u64 frequency = choose_frequency(choices, options, notes);

	VECTOR_EACH(choices, choice) {
		struct attr *attr = &choice->attr;

		/* perf's own clock cannot be related to the wall's, nor to a jitdump's. */
		attr->clockid = options->has_clock ? options->clock : CLOCK_MONOTONIC;
		attr->flags |= BIT(ATTR_SAMPLE_ID_ALL) | BIT(ATTR_USE_CLOCKID);
		attr->sample_type |= fields;
		set_levels(choice, options);
		set_rate(attr, options, frequency);
		set_fields(attr, options);
		set_call_graph(attr, options, arch);
		set_reading(choices, choice);
		if (options->switch_events && choice == choices->items)
			attr->flags |= BIT(ATTR_CONTEXT_SWITCH);
	}
	return NULL;
}

#define TRACKING_FLAGS                                                            \
	(BIT(ATTR_MMAP) | BIT(ATTR_MMAP2) | BIT(ATTR_BUILD_ID) | BIT(ATTR_COMM) | \
	 BIT(ATTR_COMM_EXEC) | BIT(ATTR_TASK) | BIT(ATTR_KSYMBOL))

struct event_choice sampling_tracker(const struct attr *first, const struct record_options *options,
				     bool is_prompt)
{
	struct attr attr = {
		.type = EVENT_SOFTWARE,
		.config = SOFTWARE_DUMMY,
		.sample_period = 1,
		.sample_type = first->sample_type & TRAILER_FIELDS,
		.flags = TRACKING_FLAGS | BIT(ATTR_SAMPLE_ID_ALL) | BIT(ATTR_EXCLUDE_KERNEL) |
			 BIT(ATTR_EXCLUDE_HV) | (first->flags & BIT(ATTR_USE_CLOCKID)),
		.clockid = first->clockid,
	};

	/* perf's unwinder finds a program's tables through its other mappings. */
	if (options->data_addresses || options->call_graph == CALL_GRAPH_DWARF)
		attr.flags |= BIT(ATTR_MMAP_DATA);
	if (is_prompt) {
		attr.flags |= BIT(ATTR_WATERMARK);
		attr.wakeup_events = 1;
	}
	return (struct event_choice){"the tracking of mappings", attr, .has_levels = true};
}

u64 tracking_flags(const struct attr *tracker)
{
	return tracker->flags & (TRACKING_FLAGS | BIT(ATTR_MMAP_DATA));
}
