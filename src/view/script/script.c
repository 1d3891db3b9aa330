#include "view/script/script.h"

#include "base/pool.h"
#include "event/generic.h"
#include "format/describe/raw_events.h"
#include "view/script/ftrace_text.h"
#include "view/script/record_text.h"
#include "view/script/sample_json.h"

/* One very long name must not pad every line. */
enum { WIDEST_COLUMN = 80 };

/* One worker's formats, made on demand: a pipe may bring new events at any time. */
struct formats {
	PER_JOB struct table by_event;
	struct arena arena;
	const struct event *last_event;
	const struct line_format *last;
};

struct script {
	const struct script_options *options;
	struct session *session;
	struct field_choice choice;
	size_t event_width, file_width;
	struct formats *formats;
};

static struct error *make_format(const struct script *script, const struct visit *visit,
				 struct line_format *format)
{
	const struct event *event = visit->record.event;
	bool with_stacks = !script->options->hide_stacks;
	struct text label = {0};

	format->fields = fields_of_event(&script->choice, event, with_stacks);
	format->stacks = with_stacks && event_has_stacks(event) && format->fields & FIELD_IP;
	format->decimals = script->options->nanoseconds ? 9 : 6;
	event_word(&label, visit->source->recording, event);
	format->event = names_intern(script->session->names, text_bytes(&label));
	text_align(&label, 0, (int)script->event_width);
	text_put(&label, ": ");
	if (!label.failed)
		format->event_label =
			names_intern(script->session->names, bytes_of(text_string(&label)));
	text_free(&label);
	TRY_ALLOC(format->event && format->event_label);
	return NULL;
}

static struct error *find_format(const struct script *script, struct formats *formats,
				 const struct visit *visit)
{
	const struct event *event = visit->record.event;
	struct line_format *format = table_get(&formats->by_event, (uintptr_t)event);

	if (!format) {
		format = ARENA_NEW(&formats->arena, struct line_format);
		TRY_ALLOC(format);
		TRY(make_format(script, visit, format));
		if (format->stacks)
			TRY_ALLOC(format->stack_texts =
					  ARENA_NEW(&formats->arena, struct stack_texts));
		TRY_ALLOC(table_set(&formats->by_event, (uintptr_t)event, format));
	}
	formats->last_event = event;
	formats->last = format;
	return NULL;
}

static void free_formats(struct formats *formats)
{
	struct line_format *format;

	TABLE_EACH(&formats->by_event, format)
		if (format->stack_texts)
			stack_texts_free(format->stack_texts);
	table_free(&formats->by_event);
	arena_free(&formats->arena);
}

static struct error *print_visit(void *context, size_t worker, const struct visit *visit,
				 struct text *text)
{
	const struct script *script = context;
	struct formats *formats = &script->formats[worker];
	const struct record *record = &visit->record;

	if (!record->event)
		return NULL;
	if (record->event != formats->last_event)
		TRY(find_format(script, formats, visit));
	if (!formats->last->fields)
		return NULL;
	if (script->options->json) {
		print_record_json(text, formats->last, visit, script->file_width);
		return NULL;
	}
	/* A condition on fields may have passed the return without its entry. */
	if (call_is_folded(record) && formats->last->fields & FIELD_TRACE &&
	    !script->session->field_filter)
		return NULL;
	if (script->file_width) {
		size_t start = text->length;

		text_name(text, visit->source->file);
		text_char(text, ':');
		text_align(text, start, -(int)script->file_width - 1);
		text_char(text, ' ');
	}
	if (record->kind == RECORD_SAMPLE) {
		print_sample(text, formats->last, visit);
	} else {
		print_head(text, formats->last, visit);
		print_record(text, record);
	}
	return NULL;
}

static u32 kinds_shown(const struct script_options *options)
{
	u64 kinds = BIT(RECORD_SAMPLE);

	if (options->show_mmap_events)
		kinds |= BIT(RECORD_MMAP);
	if (options->show_task_events)
		kinds |= BIT(RECORD_COMM) | BIT(RECORD_FORK) | BIT(RECORD_EXIT);
	if (options->show_switch_events)
		kinds |= BIT(RECORD_SWITCH);
	if (options->show_lost_events)
		kinds |= BIT(RECORD_LOST);
	return (u32)kinds;
}

static void widen(size_t *width, size_t length)
{
	*width = MAX(*width, MIN(length, WIDEST_COLUMN));
}

/* perf adds this event to learn of tasks and mappings. It has no samples. */
static bool is_dummy(const struct event *event)
{
	return event->attr.type == EVENT_SOFTWARE && event->attr.config == SOFTWARE_DUMMY;
}

static bool fit_event(struct script *script, const struct recording *recording,
		      const struct event *event)
{
	struct text word = {0};

	event_word(&word, recording, event);

	bool enough = !word.failed;

	widen(&script->event_width, word.length);
	text_free(&word);
	return enough;
}

/* Sizes the columns, and asks of the walk no more than the fields need. */
static struct error *plan(struct script *script, struct walk *walk)
{
	const struct session *session = script->session;
	bool with_stacks = !script->options->hide_stacks;

	for (size_t i = 0; i < session->source_count; i++) {
		if (session->source_count > 1)
			widen(&script->file_width, session->sources[i].file->printable_length);
		VECTOR_EACH(&session->recordings[i]->events, event) {
			u32 fields = fields_of_event(&script->choice, *event, with_stacks);

			TRY_ALLOC(fit_event(script, session->recordings[i], *event));
			if (is_dummy(*event))
				continue;
			if (fields & (FIELD_SYM | FIELD_BRSTACKSYM | FIELD_SRCLINE))
				walk->names = NAMES_NOW;
			walk->lines |= fields & FIELD_SRCLINE;
			walk->stacks |= with_stacks && fields & FIELD_IP;
		}
	}
	return NULL;
}

struct error *script_print(struct session *session, const struct script_options *options,
			   struct output *output)
{
	struct script script = {options, session};
	struct walk walk = {
		.kinds = kinds_shown(options),
		.max_stack = options->max_stack,
		.visit = print_visit,
		.context = &script,
		.output = output,
	};

	if (options->json)
		TRY(field_choice_parse(&script.choice, "+pid"));
	for (size_t i = 0; i < options->field_list_count; i++)
		TRY(field_choice_parse(&script.choice, options->field_lists[i]));
	TRY(field_choice_check(&script.choice, session));
	TRY(plan(&script, &walk));
	script.formats = pool_alloc_per_job(session->options.jobs, sizeof(struct formats));
	TRY_ALLOC(script.formats);

	struct error *error = session_walk(session, &walk);

	for (size_t i = 0; i < session->options.jobs; i++)
		free_formats(&script.formats[i]);
	free(script.formats);
	return error ? error : output_flush(output);
}
