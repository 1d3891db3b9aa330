#include "unwind/mend.h"

#include "unwind/vdso.h"

static bool has_saved_link(const struct unwind_rule *rule)
{
	for (size_t i = 0; i < rule->count; i++)
		if (rule->saved[i].slot == rule->return_slot)
			return rule->saved[i].how != SAVED_IN_SLOT;
	return false;
}

static bool has_frame(const struct unwind_rule *rule, const struct unwinding *unwinding)
{
	return rule->cfa.slot != unwinding->stack_slot || rule->cfa.how != EQUALS_CFA ||
	       rule->cfa.value != unwinding->cfa_bias;
}

static u64 caller_in_link(struct stack *stack, const struct process_view *view,
			  const struct sample *sample, const struct binary *not_in)
{
	const struct unwinding *unwinding = view->arch->unwinding;
	u64 link;

	if (!(sample->fields & SAMPLE_REGS_USER) ||
	    !sample_register(&sample->user_registers, unwinding->sample_bit[unwinding->link_slot],
			     &link))
		return 0;
	link = plain_address(view->arch, link);

	struct site *site = stack_site(stack, view, link, false);

	return site && site->binary != not_in && site->may_be_code &&
			       site_follows_call(site) != FOLLOWS_NO_CALL
		       ? link
		       : 0;
}

struct mending mend_chain(struct stack *stack, const struct process_view *view,
			  const struct sample *sample, u64 first_address)
{
	const struct unwinding *unwinding = view->arch->unwinding;
	const struct site *site = stack_site(stack, view, first_address, true);

	/* The vdso calls nothing outside itself, so a link that leads out of it is its caller's. */
	if (site && site_lacks_vdso(site) && unwinding->chain_quirk == CHAIN_SKIPS_LINK)
		return (struct mending){caller_in_link(stack, view, sample, site->binary)};
	if (!site || !site->rule_count || site->rules[0]->outermost || site->rules[0]->signal_frame)
		return (struct mending){0};

	const struct unwind_rule *rule = site->rules[0];

	if (unwinding->chain_quirk == CHAIN_SKIPS_LINK)
		return (struct mending){
			has_saved_link(rule) ? 0 : caller_in_link(stack, view, sample, NULL)};
	/* First comes the link register, then the word where a frame's owner saves its link. */
	if (has_saved_link(rule))
		return (struct mending){.stale = 1};
	return (struct mending){.stale = has_frame(rule, unwinding) ? 2 : 0};
}
