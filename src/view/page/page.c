/* The page of a profile: its events, and the other parts. */
#include "view/page/page.h"

#include "event/generic.h"
#include "profile/joined_events.h"
#include "view/page/parts.h"

static void write_events(const struct joined_events *events, struct json *json)
{
	json_begin_array(json, "events");
	VECTOR_EACH(events, joined) {
		const struct attr *attr = &joined->event->attr;

		json_begin_object(json, NULL);
		json_string(json, "name", joined->title->printable);
		json_string(json, "unit", generic_is_clock(attr) ? "time" : "events");
		json_bool(json, "placeless", !(attr->sample_type & (SAMPLE_IP | SAMPLE_CALLCHAIN)));
		json_end_object(json);
	}
	json_end_array(json);
}

struct making {
	struct session *session;
	const struct page_options *options;
	struct profile *profile;
	struct annotator *annotator;
	struct slices slices;
	struct joined_events events;
	struct page_stacks stacks;
};

static struct error *write_content(void *context, struct json *json)
{
	struct making *making = context;

	TRY(joined_events_make(&making->events, making->profile, making->session->names));
	VECTOR_EACH(&making->profile->tallies, tally)
		TRY(page_stacks_add(&making->stacks, *tally,
				    joined_event_of(&making->events, (*tally)->event)->index));
	write_events(&making->events, json);
	TRY(page_code_json(making->annotator, making->profile, &making->stacks.tree, json));
	TRY(page_stacks_json(&making->stacks, json));
	TRY(page_doctor_json(making->session, making->profile, json));
	return page_description_json(making->session, json);
}

static struct error *write_timeline(void *context, struct json *json)
{
	const struct making *making = context;

	return page_timeline_json(making->profile, &making->slices, json);
}

static struct error *make(struct making *making, const char *path)
{
	static page_part *const parts[] = {write_content, write_timeline};
	const struct profile_options needs = {
		.by_address = true,
		.stacks = true,
		.timed = true,
		.timed_threads = true,
		.max_stack = making->options->max_stack,
	};

	TRY(profile_build(making->session, &needs, &making->profile));
	TRY(session_check_strict(making->session));
	TRY(annotator_create(making->session, making->profile, &making->options->code,
			     &making->annotator));
	TRY(slices_make(&making->slices, making->profile, making->annotator,
			making->options->most_samples_apart));
	return page_save(parts, COUNT_OF(parts), making, making->session->options.jobs, path);
}

struct error *page_write(struct session *session, const struct page_options *options,
			 const char *path)
{
	struct making making = {session, options};
	struct error *error = make(&making, path);

	page_stacks_free(&making.stacks);
	joined_events_free(&making.events);
	slices_free(&making.slices);
	annotator_destroy(making.annotator);
	profile_destroy(making.profile);
	return error;
}
