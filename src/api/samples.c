#include "api/private.h"
#include "profile/walk.h"
#include "tracepoint/field.h"

struct anyperf_sample {
	const struct visit *visit;
	struct text *trace; /* room for its text */
};

struct iteration {
	anyperf_visitor *visit;
	void *context;
	struct text trace;
	bool stopped;
};

static struct error *hand_on(void *context, UNUSED size_t worker, const struct visit *visit,
			     UNUSED struct text *text)
{
	struct iteration *iteration = context;
	const struct anyperf_sample sample = {visit, &iteration->trace};

	iteration->stopped = !iteration->visit(&sample, iteration->context);
	TRY_ALLOC(!iteration->trace.failed);
	return iteration->stopped ? error_new(ERROR_PIPE_CLOSED, "stopped") : NULL;
}

struct anyperf_error *anyperf_each_sample(struct anyperf_recording *recording,
					  anyperf_visitor *visit, void *context)
{
	struct iteration iteration = {visit, context};
	struct text nothing = {0};
	struct session *session;
	struct error *error = reading_begin(recording, 1, &session);

	if (error)
		return public_error(error);
	/* A lone thread visits in the order in which text is gathered. */
	error = session_walk(session, &(struct walk){.kinds = BIT(RECORD_SAMPLE),
						     .names = NAMES_NOW,
						     .lines = recording->with_lines,
						     .stacks = true,
						     .visit = hand_on,
						     .context = &iteration,
						     .gathered = &nothing});
	if (iteration.stopped && error->kind == ERROR_PIPE_CLOSED) {
		error_free(error);
		error = NULL;
	}
	reading_take_notes(recording, session);
	reading_end(recording, session);
	text_free(&iteration.trace);
	return public_error(error);
}

const char *anyperf_sample_event(const struct anyperf_sample *sample)
{
	return sample->visit->record.event->name;
}

uint64_t anyperf_sample_time(const struct anyperf_sample *sample)
{
	return sample->visit->record.time;
}

uint64_t anyperf_sample_period(const struct anyperf_sample *sample)
{
	return sample->visit->record.sample.period;
}

const char *anyperf_sample_comm(const struct anyperf_sample *sample)
{
	return sample->visit->thread->comm->raw;
}

int32_t anyperf_sample_pid(const struct anyperf_sample *sample)
{
	return sample->visit->record.pid;
}

int32_t anyperf_sample_tid(const struct anyperf_sample *sample)
{
	return sample->visit->record.tid;
}

int32_t anyperf_sample_cpu(const struct anyperf_sample *sample)
{
	return sample->visit->record.cpu;
}

const struct anyperf_frame *anyperf_sample_frame(const struct anyperf_sample *sample, size_t index)
{
	const struct visit *visit = sample->visit;

	if (index < visit->stack.frames.count)
		return (const struct anyperf_frame *)&visit->stack.frames.items[index];
	return index ? NULL : (const struct anyperf_frame *)&visit->place;
}

bool anyperf_sample_is_truncated(const struct anyperf_sample *sample)
{
	return stack_is_truncated(&sample->visit->stack);
}

static const struct frame *frame_of(const struct anyperf_frame *frame)
{
	return (const struct frame *)frame;
}

uint64_t anyperf_frame_address(const struct anyperf_frame *frame)
{
	return frame_of(frame)->address;
}

const char *anyperf_frame_function(const struct anyperf_frame *frame)
{
	const struct function *function = frame_of(frame)->function;

	return function_is_named(function) ? function->name->raw : NULL;
}

const char *anyperf_frame_binary(const struct anyperf_frame *frame)
{
	return frame_of(frame)->function->binary->path->raw;
}

bool anyperf_frame_is_inlined(const struct anyperf_frame *frame)
{
	return frame_of(frame)->function->inlined;
}

const char *anyperf_frame_file(const struct anyperf_frame *frame)
{
	const struct source_frame *source = frame_of(frame)->source;

	return source && source->file ? source->file->raw : NULL;
}

uint32_t anyperf_frame_line(const struct anyperf_frame *frame)
{
	return anyperf_frame_file(frame) ? frame_of(frame)->source->line : 0;
}

const char *anyperf_sample_field_name(const struct anyperf_sample *sample, size_t index)
{
	const struct trace_format *format = sample->visit->record.event->format;
	const struct trace_field *field = format ? trace_format_field_at(format, index) : NULL;

	return field ? field->name : NULL;
}

struct anyperf_value anyperf_sample_field(const struct anyperf_sample *sample, const char *name)
{
	static const enum anyperf_value_kind kinds[] = {
		[TRACE_ABSENT] = ANYPERF_ABSENT,     [TRACE_SIGNED] = ANYPERF_SIGNED,
		[TRACE_UNSIGNED] = ANYPERF_UNSIGNED, [TRACE_ADDRESS] = ANYPERF_ADDRESS,
		[TRACE_STRING] = ANYPERF_STRING,     [TRACE_ARRAY] = ANYPERF_ARRAY,
	};
	const struct trace_format *format = sample->visit->record.event->format;
	const struct trace_field *field = format ? trace_format_field(format, name) : NULL;
	struct trace_value value = {TRACE_ABSENT};

	if (field)
		value = trace_field_value(field, visit_payload(sample->visit));
	return (struct anyperf_value){kinds[value.kind], value.number,
				      (const char *)value.bytes.data, value.bytes.size};
}

const char *anyperf_sample_trace(const struct anyperf_sample *sample)
{
	sample->trace->length = 0;
	visit_print_trace(sample->visit, sample->trace);
	return text_string(sample->trace);
}
