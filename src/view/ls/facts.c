#include "view/ls/facts.h"

#include "view/describe/words.h"

const char *fact_name(enum fact fact)
{
	static const char *const names[FACT_COUNT] = {
		"file",	    "when", "host",  "arch",   "kernel",
		"duration", "size", "state", "events", "command",
	};

	return names[fact];
}

static void put_name(struct text *text, const char *name)
{
	if (name)
		text_escaped_string(text, name);
}

static void put_date(struct text *text, const struct summary *summary, bool brief)
{
	size_t start = text->length;

	text_local_time(text, TIME_PLAIN, (time_t)(summary_date(summary) / NS_PER_SECOND));
	if (brief && text->length > start)
		text->length -= strlen(":00");
	text_put(text, summary->started ? "" : "~");
}

static void put_duration(struct text *text, u64 nanoseconds)
{
	u64 seconds = nanoseconds / NS_PER_SECOND, minutes = seconds / 60;

	if (minutes >= 60)
		text_printf(text, "%" PRIu64 "h%02" PRIu64 "m", minutes / 60, minutes % 60);
	else if (minutes)
		text_printf(text, "%" PRIu64 "m%02" PRIu64 "s", minutes, seconds % 60);
	else if (seconds)
		text_printf(text, "%.2fs", (double)nanoseconds / NS_PER_SECOND);
	else
		text_printf(text, "%.1fms", (double)nanoseconds / 1e6);
}

static void put_events(struct text *text, const struct summary *summary, bool brief)
{
	VECTOR_EACH(&summary->events, event) {
		text_put(text, event == summary->events.items ? "" : ",");
		put_name(text, event->decoded ? event->decoded : event->name);
		if (event->decoded && !brief) {
			text_put(text, " (");
			put_name(text, event->name);
			text_char(text, ')');
		}
	}
	if (summary->more_events && summary->events.count)
		text_put(text, ",?");
}

static void put_command(struct text *text, const struct summary *summary, bool brief)
{
	VECTOR_EACH(&summary->command_line, word) {
		bool is_program = word == summary->command_line.items;

		text_put(text, is_program ? "" : " ");
		text_shell_word(text, is_program && brief ? basename(*word) : *word);
	}
}

void text_fact(struct text *text, const struct summary *summary, enum fact fact, bool brief)
{
	size_t start = text->length;

	switch (fact) {
	case FACT_FILE:
		put_name(text, summary->path);
		break;
	case FACT_WHEN:
		put_date(text, summary, brief);
		break;
	case FACT_HOST:
		put_name(text, summary->host);
		break;
	case FACT_ARCH:
		put_name(text, summary->machine);
		break;
	case FACT_KERNEL:
		put_name(text, summary->release);
		break;
	case FACT_DURATION:
		if (summary->timed)
			put_duration(text, summary->duration);
		break;
	case FACT_SIZE:
		text_size(text, (double)summary->size);
		break;
	case FACT_STATE:
		text_put(text, summary->packed ? "packed" : "");
		text_put(text, summary->packed && summary->damage ? "," : "");
		text_put(text, summary->damage ? "damaged" : "");
		return;
	case FACT_EVENTS:
		put_events(text, summary, brief);
		break;
	default:
		put_command(text, summary, brief);
		break;
	}
	if (text->length == start)
		text_put(text, UNKNOWN_FACT);
}
