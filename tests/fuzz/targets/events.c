/* What follows -e, and on a second line --filter, on the made-up machine in the folder. */
#include <stdlib.h>

#include "event/name.h"
#include "event/parse.h"
#include "fuzz/target.h"

static size_t read_events(struct bytes input, unsigned way UNUSED)
{
	struct event_choices choices = {0};
	char *events = string_copy(input), *filter = strchr(events, '\n');
	struct text names = {0};

	setenv("SYSFS_PATH", "sys", true);
	setenv("TRACEFS_PATH", "tracing", true);
	if (filter)
		*filter++ = '\0';
	if (succeeds(event_choices_parse(&choices, events)) &&
	    (!filter || succeeds(event_choices_filter(&choices, filter)))) {
		VECTOR_EACH(&choices, choice) {
			PROMISE(*choice->name && choice->leader < choices.count);
			event_name_from_attr(&names, &choice->attr);
		}
	}
	event_choices_free(&choices);
	free(events);
	return shown(&names);
}

const struct target target_events = {"events", read_events, 1};
