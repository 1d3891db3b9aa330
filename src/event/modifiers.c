#include <string.h>

#include "event/terms.h"

static const char known_letters[] = "ukhIGHpPSDWe";

bool are_modifiers(const char *letters)
{
	return *letters && !letters[strspn(letters, known_letters)];
}

/* Naming one of a set of places excludes the others, except those that were named before. */
static bool choose_among(struct attr *attr, const char *typed, const char *letters,
			 const enum attr_flag *exclusions, bool chosen_before)
{
	if (!strpbrk(typed, letters))
		return chosen_before;
	for (size_t i = 0; letters[i]; i++)
		if (strchr(typed, letters[i]) || !chosen_before)
			attr_set(attr, exclusions[i], !strchr(typed, letters[i]));
	return true;
}

struct error *modifiers_apply(const char *letters, struct event_choice *choice)
{
	static const enum attr_flag levels[] = {ATTR_EXCLUDE_USER, ATTR_EXCLUDE_KERNEL,
						ATTR_EXCLUDE_HV};
	static const enum attr_flag machines[] = {ATTR_EXCLUDE_GUEST, ATTR_EXCLUDE_HOST};
	struct attr *attr = &choice->attr;

	if (*letters && !are_modifiers(letters))
		return error_new(ERROR_USAGE, "'%s' is not made of the modifiers %s", letters,
				 known_letters);
	choice->has_levels = choose_among(attr, letters, "ukh", levels, choice->has_levels);
	choose_among(attr, letters, "GH", machines,
		     attr_has(attr, ATTR_EXCLUDE_GUEST) || attr_has(attr, ATTR_EXCLUDE_HOST));
	for (const char *letter = letters; *letter; letter++) {
		if (*letter == 'p' && ++attr->precise_ip > 3)
			return error_new(ERROR_USAGE, "the highest precision is ppp");
		attr->flags |= (u64)(*letter == 'I') << ATTR_EXCLUDE_IDLE |
			       (u64)(*letter == 'D') << ATTR_PINNED |
			       (u64)(*letter == 'e') << ATTR_EXCLUSIVE;
		choice->most_precise |= *letter == 'P';
		choice->reads_group |= *letter == 'S';
		choice->group_is_weak |= *letter == 'W';
	}
	return NULL;
}
