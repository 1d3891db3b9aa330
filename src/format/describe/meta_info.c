/* simpleperf's META_INFO section: pairs of strings. */
#include "base/table.h"
#include "event/name.h"
#include "format/describe/section.h"

const char *meta_info_value(const struct recording *recording, const char *key)
{
	struct cursor cursor = section_cursor(recording, FEATURE_SIMPLEPERF_META_INFO);

	while (cursor_left(&cursor)) {
		const char *found = cursor_string(&cursor);
		const char *value = cursor_string(&cursor);

		if (!cursor.overrun && strcmp(found, key) == 0)
			return value;
	}
	return NULL;
}

static u64 hash_type(u64 type, u64 config)
{
	return hash_combine(hash_number(type), config);
}

/* Files each line "NAME,TYPE,CONFIG" under its numbers, and cuts it down to the name. */
static struct error *index_names(struct table *names, char *lines)
{
	for (char *line; (line = strsep(&lines, "\n"));) {
		const char *name = strsep(&line, ",");
		const char *type = strsep(&line, ",");

		if (!line || !*name)
			continue;
		u64 hash = hash_type(strtoull(type, NULL, 10), strtoull(line, NULL, 10));

		if (!table_find(names, hash, NULL, NULL))
			TRY_ALLOC(table_add(names, hash, (char *)name));
	}
	return NULL;
}

static struct error *name_event(struct recording *recording, struct event *event, const char *name)
{
	struct text modifiers = {0};

	event_name_modifiers(&modifiers, &event->attr);
	event->name = arena_printf(&recording->arena, "%s%s", name, text_string(&modifiers));
	bool named = event->name && !modifiers.failed;

	text_free(&modifiers);
	return named ? NULL : error_no_memory();
}

static struct error *name_events(struct recording *recording, const struct table *names)
{
	VECTOR_EACH(&recording->events, event) {
		const struct attr *attr = &(*event)->attr;
		const char *name =
			table_find(names, hash_type(attr->type, attr->config), NULL, NULL);

		if (name && !(*event)->name)
			TRY(name_event(recording, *event, name));
	}
	return NULL;
}

struct error *apply_meta_info(struct recording *recording)
{
	const char *value = meta_info_value(recording, "event_type_info");

	if (!value)
		return NULL;

	char *lines = arena_string(&recording->arena, bytes_of(value));
	struct table names = {0};
	struct error *error = lines ? index_names(&names, lines) : error_no_memory();

	if (!error)
		error = name_events(recording, &names);
	table_free(&names);
	return error;
}
