#include "profile/endings.h"

void endings_merge(struct endings *into, const struct endings *from)
{
	for (size_t i = 0; i < STACK_ENDINGS; i++)
		into->stacks[i] += from->stacks[i];
}

void endings_add_note(const struct endings *endings, struct notes *notes)
{
	static const char *const reasons[STACK_ENDINGS] = {
		[ENDS_COPY_TOO_SMALL] =
			"stack copy too small (record with --call-graph dwarf,65528)",
		[ENDS_BINARY_MISSING] = "binary missing",
		[ENDS_NO_TABLE] = "no unwind table",
		[ENDS_OTHER_STACK] = "callers on another stack",
		[ENDS_CHAIN_LIMIT] = "cut by the kernel (raise kernel.perf_event_max_stack)",
	};
	u64 whole = endings->stacks[ENDS_WHOLE], told = whole;
	struct text line = {0};

	for (size_t i = ENDS_WHOLE + 1; i < STACK_ENDINGS; i++) {
		if (endings->stacks[i])
			text_printf(&line, "; %" PRIu64 ": %s", endings->stacks[i], reasons[i]);
		told += endings->stacks[i];
	}
	if (told > endings->stacks[ENDS_CHAIN_LIMIT])
		notes_add(notes, "%" PRIu64 " of %" PRIu64 " stacks are whole (%.2f%%)%s", whole,
			  told, 100.0 * (double)whole / (double)told, text_string(&line));
	else if (told)
		notes_add(notes, "%" PRIu64 " of %" PRIu64 " stacks were %s", told,
			  told + endings->stacks[ENDS_UNTOLD], reasons[ENDS_CHAIN_LIMIT]);
	notes->lines.failed |= line.failed;
	text_free(&line);
}
