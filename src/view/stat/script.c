#include "view/stat/script.h"

#include "base/escape.h"

struct stat_script {
	const struct recording *recording;
	struct output *output;
	bool begun;
};

static struct error *print_count(struct output *output, const struct count *count, u64 time)
{
	text_printf(&output->text,
		    "%3" PRId32 " %8" PRId32 " %15" PRIu64 " %15" PRIu64 " %15" PRIu64 " %15" PRIu64
		    " ",
		    count->cpu, count->tid, count->change.value, count->change.enabled,
		    count->change.running, time);
	text_escaped_string(&output->text, count->event->name);
	text_char(&output->text, '\n');
	return output_drain(output);
}

/* An event that could not be opened has zeros wherever the round's first event was counted. */
static struct error *print_zeros(struct output *output, const struct count_round *round,
				 const struct event *event)
{
	VECTOR_EACH(&round->counts, model) {
		if (model->event != round->counts.items[0].event)
			break;
		TRY(print_count(output, &(struct count){event, model->cpu, model->tid},
				round->time));
	}
	return NULL;
}

static struct error *print_round(void *context, const struct count_round *round)
{
	struct stat_script *script = context;
	size_t next = 0;

	if (!script->begun)
		text_printf(&script->output->text, "%3s %8s %15s %15s %15s %15s %s\n", "CPU",
			    "THREAD", "VAL", "ENA", "RUN", "TIME", "EVENT");
	script->begun = true;
	VECTOR_EACH(&script->recording->events, event) {
		size_t first = next;

		for (; next < round->counts.count && round->counts.items[next].event == *event;
		     next++)
			TRY(print_count(script->output, &round->counts.items[next], round->time));
		if (next == first && !event_is_timer(*event))
			TRY(print_zeros(script->output, round, *event));
	}
	return NULL;
}

struct error *stat_script_print(struct recording *recording, struct output *output)
{
	struct stat_script script = {recording, output};

	return counts_each_round(recording, print_round, &script);
}
