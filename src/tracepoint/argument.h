/* Prints one argument of a print format. */
#pragma once

#include "tracepoint/conversion.h"

/* If it sets `is_unknown`, the caller takes back what it wrote. */
void print_argument(const struct conversion *conversion, const struct node *argument,
		    struct evaluation *evaluation, struct text *text);
