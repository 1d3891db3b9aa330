#include "view/script/ftrace_text.h"

enum { DURATION_WIDTH = 13, DEEPEST_INDENT = 256, NS_PER_MICROSECOND = 1000 };

static void print_function(struct text *text, const struct visit *visit, u64 address)
{
	const struct name *name = visit_kernel_symbol((void *)visit, address).name;

	if (name)
		text_name(text, name);
	else
		text_address(text, address);
}

/* The kernel's mark for more than 10 microseconds, and for each further power of ten. */
static char slowness_mark(u64 duration)
{
	const char *mark = " +!#*@$";

	for (u64 limit = 10000; duration > limit && mark[1]; limit *= 10)
		mark++;
	return *mark;
}

static void print_duration(struct text *text, u64 duration)
{
	text_char(text, slowness_mark(duration));
	text_char(text, ' ');
	text_unsigned(text, duration / NS_PER_MICROSECOND, 0);
	text_char(text, '.');
	text_digits(text, duration % NS_PER_MICROSECOND, 3);
	text_put(text, " us ");
}

void print_traced_call(struct text *text, const struct visit *visit)
{
	const struct record *record = &visit->record;
	const struct traced_call *call = &record->sample.call;
	enum call_role role = record->event->call_role;
	size_t start = text->length;

	if (role == CALL_TRACED) {
		print_function(text, visit, record->sample.ip);
		if (call->caller) {
			text_put(text, " <-");
			print_function(text, visit, call->caller);
		}
		return;
	}
	if (role == CALL_LEFT || call->is_leaf)
		print_duration(text, call->duration);
	text_align(text, start, -DURATION_WIDTH);
	text_char(text, '|');
	text_repeat(text, ' ', 2 + 2 * (size_t)MIN(MAX(call->depth, 0), DEEPEST_INDENT));
	if (role == CALL_LEFT) {
		text_char(text, '}');
		return;
	}
	print_function(text, visit, record->sample.ip);
	text_put(text, call->is_leaf ? "();" : "() {");
}
