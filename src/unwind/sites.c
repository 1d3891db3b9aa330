#include "unwind/sites.h"

static bool same_site(const void *item, const void *key)
{
	const struct site *a = item, *b = key;

	return a->binary == b->binary && a->offset == b->offset && a->interrupted == b->interrupted;
}

static bool keep_rules(struct sites *sites, struct site *site)
{
	struct frame_rules rules;

	binary_frame_rules(site->binary, site->offset, site->interrupted, &rules);
	site->source = rules.source;
	site->lacks_binary = rules.lacks_binary;
	for (; site->rule_count < rules.count; site->rule_count++) {
		const struct unwind_rule *rule = &rules.items[site->rule_count];
		size_t size =
			offsetof(struct unwind_rule, saved) + rule->count * sizeof(*rule->saved);

		site->rules[site->rule_count] = arena_copy(&sites->arena, rule, size);
		if (!site->rules[site->rule_count])
			return false;
	}
	return true;
}

static struct shortcut shortcut_for(const struct unwind_rule *rule,
				    const struct unwinding *unwinding)
{
	u8 frame_pointer = frame_pointer_slot(unwinding);
	struct shortcut shortcut = {.by_frame_pointer = rule->cfa.slot != unwinding->stack_slot,
				    .cfa = rule->cfa.value};

	if (rule->outermost || rule->signal_frame || rule->cfa.how != EQUALS_CFA ||
	    unwinding->cfa_bias || (shortcut.by_frame_pointer && rule->cfa.slot != frame_pointer))
		return shortcut;
	for (const struct saved_register *saved = rule->saved; saved < rule->saved + rule->count;
	     saved++) {
		if (saved->how != SAVED_AT_CFA || saved->slot == unwinding->stack_slot)
			return (struct shortcut){0};
		if (saved->slot == rule->return_slot) {
			shortcut.applies = true;
			shortcut.return_address = saved->value;
		} else if (saved->slot == frame_pointer) {
			shortcut.saves_frame_pointer = true;
			shortcut.frame_pointer = saved->value;
		}
	}
	return shortcut;
}

static struct site *add_site(struct sites *sites, const struct process_view *view, struct site key,
			     u64 hash)
{
	struct site *site = ARENA_NEW(&sites->arena, struct site);

	if (!site)
		return NULL;
	*site = key;
	if (!keep_rules(sites, site) || !table_add(&sites->all, hash, site))
		return NULL;
	if (site->source == RULE_FROM_TABLE)
		site->shortcut = shortcut_for(site->rules[0], view->arch->unwinding);
	site->may_be_code = binary_may_hold_code(site->binary, site->offset);

	/* As in perf, a caller shows an address within its call. A signal frame has none. */
	bool after_call = !site->interrupted && !(site->rule_count && site->rules[0]->signal_frame);

	site->step_back = (u8)((view->arch->has_mode_bit & site->offset) + after_call);
	site->frame = locate_offset(view->locator, site->binary, site->offset - site->step_back);
	locate_source(view->locator, &site->frame, 0);
	return site;
}

struct site *sites_find_anew(struct sites *sites, const struct process_view *view, u64 address,
			     bool interrupted, struct site *guess)
{
	struct placement place =
		locate_placement(view->locator, view->thread, view->space, MODE_USER, address);
	u64 offset = address + place.bias;

	if (guess && guess->binary == place.binary && guess->offset == offset)
		return guess;
	/* Broken stacks hold ever new addresses, which are all alike to us. */
	if (place.binary == binaries_unmapped(view->thread->binaries, MODE_USER))
		offset = 2;

	const struct site key = {
		.binary = place.binary, .offset = offset, .interrupted = interrupted};
	u64 hash = hash_pointer(hash_number(2 * offset + interrupted), place.binary);
	struct site *site = table_find(&sites->all, hash, same_site, &key);

	return site ? site : add_site(sites, view, key, hash);
}

enum call_check site_follows_call(struct site *site)
{
	if (!site->call_checked)
		site->call = site->source == RULE_FROM_TABLE && site->rules[0]->signal_frame
				     ? FOLLOWS_CALL
				     : binary_follows_call(site->binary, site->offset);
	site->call_checked = true;
	return site->call;
}

void sites_free(struct sites *sites)
{
	table_free(&sites->all);
	arena_free(&sites->arena);
}
