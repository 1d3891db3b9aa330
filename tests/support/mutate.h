/* Seeded damage. */
#pragma once

#include "support/test.h"

/* How many variants to try: $MUTATION_ROUNDS, or else `usual`. */
u64 mutation_rounds(u64 usual);

/* Changes one place: a bit, a byte or a short run, often to an extreme or near either end. */
void mutate_once(struct random *random, u8 *data, size_t size);
/* Changes up to eight places. */
void mutate(struct random *random, u8 *data, size_t size);
