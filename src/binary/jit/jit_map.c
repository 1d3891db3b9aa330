#include "binary/jit/jit_map.h"

#include "base/file.h"
#include "binary/jit/disputes.h"
#include "format/symbol_lines.h"

/* A name is copied for each range that it disputes. */
enum { LONGEST_RIVAL = 512 };

/* A last line that is still being written may hold half a name. */
static bool parse_jit_line(void *context, struct cursor text, bool whole)
{
	struct symbols *symbols = context;
	struct jit_map_line line;

	if (!whole || !jit_map_line_parse(text, &line))
		return true;

	const char *name = arena_string(&symbols->arena, line.name);

	return name && symbols_add(symbols, line.start, line.size, name, RANK_SIZED);
}

static bool is_same_name(const void *a, const void *b)
{
	return strcmp(a, b) == 0;
}

/* A map has no times, so all that can be said is that a sample was in one of these. */
static bool join_names(const struct rivals *rivals, struct arena *arena, const void **joined)
{
	struct text text = {0};

	VECTOR_EACH(rivals, rival)
		if (strnlen(rival->name, LONGEST_RIVAL + 1) > LONGEST_RIVAL)
			return true;
	VECTOR_EACH(rivals, rival)
		text_printf(&text, "%s%s", text.length ? " OR " : "", rival->name);
	*joined = text.failed ? NULL : arena_string(arena, text_bytes(&text));
	text_free(&text);
	return *joined;
}

bool jit_map_parse(struct bytes text, struct symbols *symbols)
{
	if (!symbol_lines_parse(text, parse_jit_line, symbols) ||
	    !or_no_memory(symbols_finish_with_disputes(
		    symbols, &(struct arbiter){is_same_name, join_names})))
		return false;
	VECTOR_EACH(symbols, symbol)
		if (!symbol->name)
			symbol->size = 0;
	return true;
}
