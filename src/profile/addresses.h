/* Counts samples and recorded branches by instruction, for a profile `by_address`. */
#pragma once

#include "base/table.h"
#include "profile/profile.h"
#include "profile/visit.h"

/* One worker's counts. */
struct addresses {
	struct table counts;
	struct arena *arena;
	struct bytes name_part;
};

/* These pass over functions that are not wanted, and return false when memory runs out. */
MUST_CHECK bool addresses_add(struct addresses *addresses, const struct event *event,
			      const struct frame *place, struct weight weight);
MUST_CHECK bool addresses_add_branches(struct addresses *addresses, const struct visit *visit);
/* Chains the counts to their functions in the profile. They stay in the arena. */
MUST_CHECK bool addresses_hand_over(const struct addresses *addresses, struct profile *profile);
