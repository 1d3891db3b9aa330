#include "view/describe/words.h"
#include "format/describe/raw_events.h"

u64 record_count(const struct recording *recording)
{
	u64 total = 0;

	for (size_t type = 0; type < COUNTED_RECORD_TYPES; type++)
		total += recording->totals.by_type[type];
	return total;
}

void text_field(struct text *text, struct bytes raw, int width)
{
	size_t start = text->length;

	text_escaped(text, raw);
	text_align(text, start, width);
}

void text_build_id(struct text *text, const struct build_id *id)
{
	text_hex_bytes(text, (struct bytes){id->bytes, id->size});
}

void text_file(struct text *text, const struct census_file *file)
{
	const struct build_id *id = &file->build_id;

	text_build_id(text, id);
	text_repeat(text, ' ', 2 * (sizeof(id->bytes) - id->size) + 1);
	text_escaped_string(text, file->path);
	text_char(text, '\n');
}

void text_local_time(struct text *text, enum time_style style, time_t seconds)
{
	char buffer[64];
	struct tm parts;
	size_t length;

	if (!localtime_r(&seconds, &parts))
		return;
	if (style == TIME_IN_WORDS)
		length = strftime(buffer, sizeof(buffer), "%a %b %e %T %Y", &parts);
	else
		length = strftime(buffer, sizeof(buffer),
				  style == TIME_ZONED ? "%F %T %z" : "%F %T", &parts);
	text_add(text, buffer, length);
}

const char *clock_name(u32 clockid)
{
	static const char *const names[] = {
		[0] = "realtime", [1] = "monotonic", [4] = "monotonic_raw",
		[7] = "boottime", [11] = "tai",
	};

	return clockid < COUNT_OF(names) ? names[clockid] : NULL;
}

size_t group_end(const struct recording *recording, size_t first)
{
	struct event *const *events = recording->events.items;
	size_t end = first + 1;

	while (end < recording->events.count && events[end]->leader == events[first])
		end++;
	return end;
}

void text_event(struct text *text, const struct recording *recording, const struct event *event)
{
	struct text title = {0};

	event_title(&title, recording, event);
	text_escaped(text, text_bytes(&title));
	text->failed |= title.failed;
	text_free(&title);
}

void text_group(struct text *text, const struct recording *recording, size_t first, size_t end)
{
	struct event *const *events = recording->events.items;

	if (events[first]->group_name)
		text_escaped_string(text, events[first]->group_name);
	for (size_t i = first; i < end; i++) {
		text_char(text, i == first ? '{' : ',');
		text_event(text, recording, events[i]);
	}
	text_char(text, '}');
}
