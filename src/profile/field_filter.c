#include "profile/field_filter.h"

#include <pthread.h>

#include "tracepoint/filter.h"

struct field_filter {
	pthread_mutex_t lock;
	struct trace_filter *parsed;
	struct table by_event;
};

static struct error *in_option(struct error *error)
{
	return error ? error_prefix(error, "--filter") : NULL;
}

static struct error *bind_unlocked(struct field_filter *filter, const struct event *event,
				   const struct trace_condition **condition)
{
	*condition = table_get(&filter->by_event, (uintptr_t)event);
	if (*condition)
		return NULL;
	TRY(in_option(trace_filter_bind(filter->parsed, event->format, condition)));
	TRY_ALLOC(table_set(&filter->by_event, (uintptr_t)event, (void *)*condition));
	return NULL;
}

static bool lacks_formats(const struct recording *recording)
{
	VECTOR_EACH(&recording->events, event)
		if ((*event)->attr.type == EVENT_TRACEPOINT && !(*event)->format)
			return true;
	return !recording->events.count;
}

static struct error *refuse_field(const char *name, const struct session *session)
{
	for (size_t i = 0; i < session->source_count; i++)
		if (lacks_formats(session->recordings[i]))
			return error_new(ERROR_FAILED,
					 "--filter: the field '%s' is unknown: %s lacks the "
					 "formats of its events, as a cut or damaged file does",
					 name, recording_label(session->recordings[i]));
	return error_new(ERROR_USAGE, "--filter: no event has a field '%s'", name);
}

struct error *field_filter_check(struct field_filter *filter, const struct session *session)
{
	const struct trace_condition *condition;

	for (size_t i = 0; i < session->source_count; i++)
		VECTOR_EACH(&session->recordings[i]->events, event)
			TRY(bind_unlocked(filter, *event, &condition));

	const char *unknown = trace_filter_unknown_field(filter->parsed);

	return unknown ? refuse_field(unknown, session) : NULL;
}

struct error *field_filter_create(const char *const *texts, size_t count,
				  const struct session *session, struct field_filter **result)
{
	struct field_filter *filter = calloc(1, sizeof(*filter));

	TRY_ALLOC(filter);
	pthread_mutex_init(&filter->lock, NULL);
	*result = filter;
	TRY(in_option(trace_filter_parse(texts[0], &filter->parsed)));
	for (size_t i = 1; i < count; i++)
		TRY(in_option(trace_filter_narrow(filter->parsed, texts[i])));
	return session_knows_all_events(session) ? field_filter_check(filter, session) : NULL;
}

void field_filter_destroy(struct field_filter *filter)
{
	if (!filter)
		return;
	trace_filter_destroy(filter->parsed);
	table_free(&filter->by_event);
	pthread_mutex_destroy(&filter->lock);
	free(filter);
}

struct error *field_filter_test(struct field_filter *filter, struct table *known,
				const struct visit *visit, bool *passes)
{
	const struct event *event = visit->record.event;
	const struct trace_condition *condition = table_get(known, (uintptr_t)event);

	if (unlikely(!condition)) {
		pthread_mutex_lock(&filter->lock);

		struct error *error = bind_unlocked(filter, event, &condition);

		pthread_mutex_unlock(&filter->lock);
		TRY(error);
		TRY_ALLOC(table_set(known, (uintptr_t)event, (void *)condition));
	}

	const struct trace_symbols symbols = {visit_kernel_symbol, (void *)visit};
	const struct trace_occurrence occurrence = {
		visit_payload(visit), name_bytes(visit->thread->comm), visit->record.cpu, &symbols};

	*passes = trace_condition_holds(condition, &occurrence);
	return NULL;
}
