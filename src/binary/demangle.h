/* C++, Rust and D names as their programmers wrote them. */
#pragma once

#include "base/text.h"

/* Appends the readable form of `symbol`, without parameters or return type, or else `symbol`. */
void text_demangled(struct text *text, struct bytes symbol);
/* The same with them, and with C++'s marks such as " [clone .cold]". */
void text_signature(struct text *text, struct bytes symbol);
