/* `evlist`: the events of a recording. */
#include "view/describe/describe.h"
#include "view/describe/words.h"

static void print_event(struct text *text, const struct recording *recording,
			const struct event *event, const struct evlist_options *options)
{
	text_event(text, recording, event);
	if (options->verbose) {
		text_put(text, ": ");
		text_attr(text, recording, event, ": ");
	} else if (options->frequency) {
		text_printf(text, ": sample_%s=%" PRIu64,
			    attr_has(&event->attr, ATTR_FREQ) ? "freq" : "period",
			    event->attr.sample_period);
	}
}

struct error *evlist_print(struct recording *recording, const struct evlist_options *options,
			   struct output *output)
{
	if (options->groups && (options->verbose || options->frequency))
		return error_new(ERROR_USAGE,
				 "--group cannot be combined with --verbose or --freq");
	if (recording_may_add_events(recording))
		TRY(recording_each_record(recording, 0, NULL, NULL));
	for (size_t first = 0, end; first < recording->events.count; first = end) {
		end = options->groups ? group_end(recording, first) : first + 1;
		if (end - first > 1)
			text_group(&output->text, recording, first, end);
		else
			print_event(&output->text, recording, recording->events.items[first],
				    options);
		text_char(&output->text, '\n');
		TRY(output_drain(output));
	}
	return NULL;
}
