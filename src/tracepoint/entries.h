/* The entries that the kernel prints with code of their own: messages and stacks. */
#pragma once

#include "tracepoint/program.h"

/* Sets up `program` if the format is that of such an entry. */
bool entry_recognize(const struct trace_format *format, const struct trace_fields *fields,
		     struct program *program);
