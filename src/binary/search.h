/* Where the symbols of each kind of binary are looked for, and in which order. */
#pragma once

#include "binary/state.h"

/* Sets the binary's sources, or else the reason why it has none. The caller holds its lock. */
void search_symbols(struct binary *binary);
