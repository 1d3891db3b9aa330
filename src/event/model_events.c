#include "event/model_events.h"

#include <string.h>

#include "base/scan.h"

/* Events that several models share are stored once. Every word ends with a blank. */
static const struct group {
	const char *models, *events;
} groups[] = {
#include "event/model_events.inc"
};

static bool has_word(const char *words, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = words; (at = strstr(at, word)); at += length)
		if ((at == words || at[-1] == ' ') && at[length] == ' ')
			return true;
	return false;
}

static bool next_group(struct model_walk *walk)
{
	while (walk->next_group < COUNT_OF(groups)) {
		const struct group *group = &groups[walk->next_group++];

		if (has_word(group->models, walk->model->name)) {
			walk->at = group->events;
			return true;
		}
	}
	return false;
}

static struct bytes scan_word(const char **at)
{
	struct bytes word = {(const u8 *)*at, strcspn(*at, "=+ ")};

	*at += word.size;
	return word;
}

bool model_walk_next(struct model_walk *walk)
{
	struct model_event *event = &walk->event;
	const char **at = &walk->at;

	if ((!*at || !**at) && !next_group(walk))
		return false;
	if (**at != ':') {
		*event = (struct model_event){.name = scan_word(at)};
		scan_char(at, ' ');
	}
	event->mask = scan_word(at);
	event->combines = scan_char(at, '+');
	event->config1 = 0;
	scan_char(at, '=');
	scan_hex(at, &event->config);
	event->has_config1 = scan_char(at, '/') && scan_hex(at, &event->config1);
	scan_char(at, ' ');
	return true;
}
