/* An order of functions and tallies that depends on nothing but what they say. */
#pragma once

#include "profile/profile.h"

/* 0 for functions that views treat as one, such as the same one in two recordings. */
int function_compare(const struct function *a, const struct function *b);
void profile_number_tallies(struct profile *profile);
/* Sorts the tallies, those that say the same by their `index`, and numbers them. */
MUST_CHECK struct error *profile_put_in_order(struct profile *profile, unsigned jobs);
