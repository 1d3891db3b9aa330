/* What one worker has found out about the addresses that stacks pass through. */
#pragma once

#include "binary/frames/frame_rules.h"
#include "machine/locator.h"

/* All that matters of the rule that nearly every caller has: where three words lie. */
struct shortcut {
	bool applies;
	bool by_frame_pointer; /* otherwise the CFA counts from the stack pointer */
	bool saves_frame_pointer;
	s32 cfa, return_address, frame_pointer; /* the last two count from the CFA */
};

struct recent_site {
	const struct space *space;
	u64 address;
	struct site *site;
};

/* An address of a binary, as an interrupted instruction or as a return address. */
struct site {
	struct shortcut shortcut;
	struct recent_site last_caller; /* mostly the next one too, and already in the cache */
	u8 step_back; /* from the address to the instruction that the frame shows */
	bool interrupted, may_be_code, lacks_binary;
	struct frame frame; /* of that instruction, but for its address */

	struct binary *binary;
	u64 offset;
	bool call_checked;
	enum call_check call;
	enum rule_source source;
	u8 rule_count;
	const struct unwind_rule *rules[MOST_RULES]; /* each cut off after its last register */
};

enum { RECENT_SITE_BITS = 14 };

/* A zeroed one is ready. */
struct sites {
	struct recent_site recent[1 << RECENT_SITE_BITS];
	struct table all;
	struct arena arena;
};

/* Whose addresses are meant. */
struct process_view {
	struct locator *locator;
	const struct thread *thread;
	const struct space *space;
	const struct arch *arch;
};

/* `guess` may be NULL. */
struct site *sites_find_anew(struct sites *sites, const struct process_view *view, u64 address,
			     bool interrupted, struct site *guess);

/* NULL when memory runs out. */
static inline struct site *sites_find(struct sites *sites, const struct process_view *view,
				      u64 address, bool interrupted)
{
	struct recent_site *recent =
		&sites->recent[address * GOLDEN_RATIO >> (64 - RECENT_SITE_BITS)];

	if (interrupted || !view->space)
		return sites_find_anew(sites, view, address, interrupted, NULL);
	if (unlikely(recent->address != address || recent->space != view->space)) {
		/* Each mapping of data makes a new space, and leaves the code where it was. */
		struct site *guess = recent->address == address ? recent->site : NULL;

		*recent = (struct recent_site){view->space, address,
					       sites_find_anew(sites, view, address, false, guess)};
	}
	return recent->site;
}

enum call_check site_follows_call(struct site *site);
void sites_free(struct sites *sites);
