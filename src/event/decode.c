#include "event/decode.h"

#include "event/model_events.h"

/* The event select register: Intel's SDM, volume 3B, and AMD's APM, volume 2. */
#define X86_UNIT_MASK UINT64_C(0xff00)
#define X86_USER BIT(16)
#define X86_KERNEL BIT(17)
#define X86_PIN_CONTROL BIT(19)
#define X86_RUNNING (BIT(20) | BIT(22))
#define AMD_GUEST_AND_HOST (BIT(40) | BIT(41))

static const struct modifier {
	const char *name;
	u64 mask;
	bool intel_only;
} x86_modifiers[] = {
	{"i", BIT(23)},	      {"e", BIT(18)},	       {"c", 0xff000000},
	{"t", BIT(21), true}, {"intx", BIT(32), true}, {"intxcp", BIT(33), true},
};

/* From worst to best. Only the best that occurs is shown. */
enum fit {
	FIT_NONE,
	FIT_BUT_CONFIG1,
	FIT_COMBINED,
	FIT_SOME_MODIFIERS, /* the name implies some of the modifiers */
	FIT_NO_MODIFIERS,
	FIT_EXACT,
};

struct decoder {
	const struct attr *attr;
	u64 config;	   /* without the bits that the kernel sets itself */
	u64 modifier_bits; /* all that the model has */
	const char *separator;
	struct text *names;
	size_t start, count;
	enum fit best;
};

static bool is_x86(const struct cpu_model *model)
{
	return model->vendor == VENDOR_INTEL || model->vendor == VENDOR_AMD;
}

static u64 modifier_bits_of(const struct cpu_model *model)
{
	u64 bits = 0;

	for (size_t i = 0; is_x86(model) && i < COUNT_OF(x86_modifiers); i++)
		if (model->vendor == VENDOR_INTEL || !x86_modifiers[i].intel_only)
			bits |= x86_modifiers[i].mask;
	return bits;
}

static u64 ignored_bits_of(const struct cpu_model *model)
{
	if (!is_x86(model))
		return 0;
	return X86_USER | X86_KERNEL | X86_PIN_CONTROL | X86_RUNNING |
	       (model->vendor == VENDOR_AMD ? AMD_GUEST_AND_HOST : 0);
}

static enum fit fit_of(const struct decoder *decoder, const struct model_event *event)
{
	u64 implied = event->config & decoder->modifier_bits;

	if ((event->config ^ decoder->config) & ~decoder->modifier_bits)
		return FIT_NONE;
	for (size_t i = 0; i < COUNT_OF(x86_modifiers); i++) {
		u64 mask = x86_modifiers[i].mask;

		if (implied & mask && (implied ^ decoder->config) & mask)
			return FIT_NONE;
	}
	if (event->has_config1 && event->config1 != decoder->attr->config1)
		return FIT_BUT_CONFIG1;
	if (event->config == decoder->config)
		return FIT_EXACT;
	return implied ? FIT_SOME_MODIFIERS : FIT_NO_MODIFIERS;
}

/* False if better names were found. */
static bool begin_name(struct decoder *decoder, enum fit fit, const struct model_event *event)
{
	if (fit == FIT_NONE || fit < decoder->best)
		return false;
	if (fit > decoder->best) {
		decoder->names->length = decoder->start;
		decoder->count = 0;
		decoder->best = fit;
	}
	if (decoder->count++)
		text_put(decoder->names, decoder->separator);
	text_add(decoder->names, event->name.data, event->name.size);
	return true;
}

/* `implied` is the code of the name so far. */
static void end_name(struct decoder *decoder, u64 implied)
{
	const struct attr *attr = decoder->attr;
	u64 bits = decoder->config & ~implied & decoder->modifier_bits;
	struct text *names = decoder->names;

	if (attr_has(attr, ATTR_EXCLUDE_USER) != attr_has(attr, ATTR_EXCLUDE_KERNEL))
		text_put(names, attr_has(attr, ATTR_EXCLUDE_USER) ? ":k" : ":u");
	for (size_t i = 0; i < COUNT_OF(x86_modifiers); i++) {
		u64 mask = x86_modifiers[i].mask, lowest = mask & -mask;

		if (bits & mask)
			text_printf(names, ":%s", x86_modifiers[i].name);
		if (bits & mask && mask != lowest)
			text_printf(names, "=%" PRIu64, (bits & mask) / lowest);
	}
	if (attr->precise_ip) {
		text_char(names, ':');
		text_repeat(names, 'p', attr->precise_ip);
	}
}

static void offer_mask(struct decoder *decoder, const struct model_event *event)
{
	enum fit fit = fit_of(decoder, event);

	if (fit == FIT_BUT_CONFIG1 || !begin_name(decoder, fit, event))
		return;
	text_add(decoder->names, event->mask.data, event->mask.size);
	end_name(decoder, event->config);
}

/* What the masks of one event have shown. */
struct masks {
	struct model_walk first; /* stands at the first of them */
	size_t count;
	u64 known_bits, covered_bits;
	size_t config1_count; /* of those that fit but for config1 */
	struct model_event config1_mask;
};

static bool same_event_code(const struct decoder *decoder, const struct model_event *event)
{
	return event->combines && !event->has_config1 &&
	       !((event->config ^ (decoder->config & ~decoder->modifier_bits)) & ~X86_UNIT_MASK);
}

static u64 bits_if_part(const struct decoder *decoder, const struct model_event *event)
{
	u64 bits = event->config & X86_UNIT_MASK;

	return same_event_code(decoder, event) && !(bits & ~decoder->config) ? bits : 0;
}

static void note_mask(const struct decoder *decoder, struct masks *masks,
		      const struct model_event *event)
{
	masks->count++;
	masks->covered_bits |= bits_if_part(decoder, event);
	if (same_event_code(decoder, event))
		masks->known_bits |= event->config & X86_UNIT_MASK;
	if (fit_of(decoder, event) == FIT_BUT_CONFIG1) {
		masks->config1_count++;
		masks->config1_mask = *event;
	}
}

static void add_parts(struct decoder *decoder, const struct masks *masks)
{
	struct model_walk walk = masks->first;
	u64 named = 0;

	for (size_t i = 0; i < masks->count; i++, model_walk_next(&walk)) {
		u64 bits = bits_if_part(decoder, &walk.event);

		if (bits & ~named)
			text_add(decoder->names, walk.event.mask.data, walk.event.mask.size);
		named |= bits;
	}
}

/* The names that take more than one mask, or a number in place of one. */
static void offer_event(struct decoder *decoder, const struct masks *masks)
{
	const struct model_event *event = &masks->config1_mask;
	u64 wanted = decoder->config & X86_UNIT_MASK;

	if (masks->config1_count && begin_name(decoder, FIT_BUT_CONFIG1, event)) {
		if (masks->config1_count == 1)
			text_add(decoder->names, event->mask.data, event->mask.size);
		text_printf(decoder->names, ":config1=0x%" PRIx64, decoder->attr->config1);
		end_name(decoder, event->config);
	}
	if (wanted && !(wanted & ~masks->known_bits) &&
	    begin_name(decoder, FIT_COMBINED, &masks->first.event)) {
		if (masks->covered_bits == wanted)
			add_parts(decoder, masks);
		else
			text_printf(decoder->names, ":0x%" PRIx64, wanted >> 8);
		end_name(decoder, 0);
	}
}

size_t event_decode(struct text *names, const struct cpu_model *model, const struct attr *attr,
		    const char *separator)
{
	struct decoder decoder = {
		.attr = attr,
		.config = attr->config & ~ignored_bits_of(model),
		.modifier_bits = modifier_bits_of(model),
		.separator = separator,
		.names = names,
		.start = names->length,
	};
	struct model_walk walk = {model};

	for (bool more = model_walk_next(&walk); more;) {
		struct masks masks = {walk};

		do {
			offer_mask(&decoder, &walk.event);
			note_mask(&decoder, &masks, &walk.event);
			more = model_walk_next(&walk);
		} while (more && walk.event.name.data == masks.first.event.name.data);
		offer_event(&decoder, &masks);
	}
	return decoder.count;
}

struct attr attr_of_register(const struct cpu_model *model, u64 code)
{
	struct attr attr = {.type = EVENT_RAW, .config = code};

	if (is_x86(model) && code & (X86_USER | X86_KERNEL)) {
		attr_set(&attr, ATTR_EXCLUDE_USER, !(code & X86_USER));
		attr_set(&attr, ATTR_EXCLUDE_KERNEL, !(code & X86_KERNEL));
	}
	return attr;
}

u64 register_of_attr(const struct cpu_model *model, const struct attr *attr)
{
	if (!is_x86(model))
		return attr->config;
	return attr->config | X86_RUNNING | (attr_has(attr, ATTR_EXCLUDE_USER) ? 0 : X86_USER) |
	       (attr_has(attr, ATTR_EXCLUDE_KERNEL) ? 0 : X86_KERNEL);
}
