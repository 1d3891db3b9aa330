#include "format/describe/raw_events.h"

#include "base/scan.h"
#include "event/decode.h"
#include "format/describe/details.h"

/* Arm defines the events below this for all of its cores. */
enum { ARM_COMMON_EVENTS = 0x40 };

static const char raw_prefix[] = "raw 0x";

static bool is_r_code(const char *at)
{
	u64 code;

	return scan_char(&at, 'r') && scan_hex(&at, &code) && strchr(":/,", *at);
}

static bool is_only_a_code(const char *name)
{
	const char *terms = strchr(name, '/');

	if (is_r_code(name) || strncmp(name, raw_prefix, strlen(raw_prefix)) == 0)
		return true;
	return terms &&
	       (is_r_code(terms + 1) || strstr(terms, "event=") || strstr(terms, "config="));
}

static bool is_arm_core(struct bytes pmu)
{
	return pmu.size > 4 && memcmp(pmu.data, "armv", 4) == 0;
}

static bool has_several_arm_cores(const struct recording *recording)
{
	struct cursor section = section_cursor(recording, FEATURE_PMU_MAPPINGS);
	struct entries mappings = entries_begin(&section);
	struct pmu_mapping mapping;
	size_t count = 0;

	while (pmu_mapping_next(&mappings, &mapping))
		count += is_arm_core(mapping.name);
	return count > 1;
}

static bool counts_on_model(const struct recording *recording, const struct attr *attr,
			    const struct cpu_model *model)
{
	if (model->vendor != VENDOR_ARM)
		return attr->type == EVENT_RAW;
	if (attr->type != EVENT_RAW && !is_arm_core(pmu_name(recording, attr->type)))
		return false;
	/* The id is that of one kind of core only. */
	return attr->config < ARM_COMMON_EVENTS || !has_several_arm_cores(recording);
}

size_t event_decoded_names(struct text *names, const struct recording *recording,
			   const struct event *event, const char *separator)
{
	if (!recording->host.cpu_id || !is_only_a_code(event->name))
		return 0;

	const struct cpu_model *model = cpu_model_of_id(recording->host.cpu_id);

	if (!model || !counts_on_model(recording, &event->attr, model))
		return 0;
	return event_decode(names, model, &event->attr, separator);
}

void event_title(struct text *text, const struct recording *recording, const struct event *event)
{
	bool decoded = event_decoded_names(text, recording, event, " or ");

	text_printf(text, decoded ? " (%s)" : "%s", event->name);
}

void event_word(struct text *text, const struct recording *recording, const struct event *event)
{
	if (event_decoded_names(text, recording, event, "|"))
		return;
	if (strncmp(event->name, raw_prefix, strlen(raw_prefix)) == 0)
		text_printf(text, "r%s", event->name + strlen(raw_prefix));
	else
		text_put(text, event->name);
}
