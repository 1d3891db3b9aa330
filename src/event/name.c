#include "event/name.h"

#include "event/generic.h"

static void cache_name(struct text *name, const struct cache_event *event)
{
	if (event->misses)
		text_printf(name, "%s-%s-%s", event->cache->name, event->operation->name,
			    event->result->name);
	else
		text_printf(name, "%s-%s", event->cache->name, event->accesses);
}

static void breakpoint_name(struct text *name, const struct attr *attr)
{
	static const char accesses[] = "rwx";

	text_printf(name, "mem:0x%" PRIx64 ":", attr->config1);
	for (unsigned bit = 0; accesses[bit]; bit++)
		if (attr->bp_type & BIT(bit))
			text_char(name, accesses[bit]);
}

/* Still one word, since programs split `script`'s lines at blanks. */
static void numeric_name(struct text *name, const struct attr *attr)
{
	const struct generic_name *type = generic_type(attr->type);

	if (type)
		text_put(name, type->name);
	else
		text_printf(name, "pmu%" PRIu32, attr->type);
	text_printf(name, "/config=0x%" PRIx64 "/", attr->config);
}

static void plain_name(struct text *name, const struct attr *attr)
{
	const struct generic_name *generic = generic_event(attr);
	struct cache_event cache;

	if (generic)
		text_put(name, generic->name);
	else if (generic_cache_event(attr, &cache))
		cache_name(name, &cache);
	else if (attr->type == EVENT_RAW)
		text_printf(name, "r%" PRIx64, attr->config);
	else if (attr->type == EVENT_BREAKPOINT)
		breakpoint_name(name, attr);
	else
		numeric_name(name, attr);
}

/* One letter for each flag in `exclusions`. A name lists what is counted, if something is not. */
static void counted_levels(struct text *name, const struct attr *attr, const char *letters,
			   const enum attr_flag *exclusions)
{
	size_t start = name->length;
	bool restricted = false;

	for (size_t i = 0; letters[i]; i++) {
		if (attr_has(attr, exclusions[i]))
			restricted = true;
		else
			text_char(name, letters[i]);
	}
	if (!restricted)
		name->length = start;
}

void event_name_modifiers(struct text *name, const struct attr *attr)
{
	static const enum attr_flag privileges[] = {ATTR_EXCLUDE_KERNEL, ATTR_EXCLUDE_USER,
						    ATTR_EXCLUDE_HV};
	static const enum attr_flag machines[] = {ATTR_EXCLUDE_HOST, ATTR_EXCLUDE_GUEST};
	size_t start = name->length;

	text_char(name, ':');
	counted_levels(name, attr, "kuh", privileges);
	text_repeat(name, 'p', attr->precise_ip);
	counted_levels(name, attr, "HG", machines);
	if (name->length == start + 1)
		name->length = start;
}

void event_name_from_attr(struct text *name, const struct attr *attr)
{
	plain_name(name, attr);
	event_name_modifiers(name, attr);
}
