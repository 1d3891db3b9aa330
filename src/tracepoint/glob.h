/* The kernel's patterns: *, ?, classes such as [a-c] and [!0-9], and a backslash that quotes. */
#pragma once

#include "base/types.h"

bool glob_matches(struct bytes pattern, struct bytes text);
