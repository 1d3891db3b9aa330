/* C++, Rust and D names as their programmers wrote them, without parameters or return type. */
#pragma once

#include "base/text.h"

/* Appends the readable form of `symbol`, or else `symbol` itself. */
void text_demangled(struct text *text, struct bytes symbol);
