#include "profile/visit.h"

struct trace_symbol visit_kernel_symbol(void *context, u64 address)
{
	struct visit *visit = context;
	struct frame frame = locate(visit->locator, visit->thread, MODE_KERNEL, address);

	if (visit->locator->without_names)
		frame.function = binary_function_at(frame.function->binary, frame.offset,
						    &frame.displacement);
	if (function_is_named(frame.function))
		return (struct trace_symbol){frame.function->name, frame.displacement};
	if (address)
		visit->unnamed_in_fields = frame.function->binary;
	return (struct trace_symbol){0};
}

void visit_print_trace(const struct visit *visit, struct text *text)
{
	const struct trace_symbols symbols = {visit_kernel_symbol, (void *)visit};

	if (visit->record.event->format)
		trace_format_print(visit->record.event->format, visit_payload(visit), &symbols,
				   text);
}
