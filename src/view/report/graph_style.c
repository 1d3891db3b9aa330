#include "view/report/graph_style.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const forms[] = {
	[GRAPH_ABSOLUTE] = "graph", [GRAPH_FRACTAL] = "fractal", [GRAPH_FLAT] = "flat",
	[GRAPH_FOLDED] = "folded",  [GRAPH_NONE] = "none",
};
static const char *const orders[] = {[ORDER_CALLER] = "caller", [ORDER_CALLEE] = "callee"};
static const char *const units[] = {
	[UNIT_PERCENT] = "percent", [UNIT_PERIOD] = "period", [UNIT_COUNT] = "count"};
/* perf can also tell frames apart by address or source line. */
static const char *const frame_keys[] = {"function"};

/* The first of `names` that begins with the word, or -1. */
static int find(const char *const *names, size_t count, const char *word, size_t length)
{
	for (size_t i = 0; i < count; i++)
		if (names[i] && strncmp(names[i], word, length) == 0)
			return (int)i;
	return -1;
}

static struct error *apply_word(struct graph_style *style, const char *word, size_t length)
{
	int form = find(forms, COUNT_OF(forms), word, length);
	int order = find(orders, COUNT_OF(orders), word, length);
	int unit = find(units, COUNT_OF(units), word, length);

	if (form >= 0)
		style->form = (enum graph_form)form;
	else if (order >= 0)
		style->order = (enum graph_order)order;
	else if (unit >= 0)
		style->unit = (enum graph_unit)unit;
	else if (find(frame_keys, COUNT_OF(frame_keys), word, length) < 0)
		return error_new(ERROR_USAGE, "-g: '%.*s' is not supported", (int)length, word);
	return NULL;
}

/* The first number is the threshold and the second the limit. */
static struct error *apply_number(struct graph_style *style, const char *word, size_t length,
				  unsigned earlier_numbers)
{
	char *end = NULL;

	if (earlier_numbers == 0)
		style->threshold = strtod(word, &end);
	else if (earlier_numbers == 1)
		style->limit = strtoul(word, &end, 10);
	if (end != word + length || style->threshold > 100)
		return error_new(ERROR_USAGE,
				 "-g: '%.*s' is wrong; give a percentage, then at most one count",
				 (int)length, word);
	return NULL;
}

struct error *graph_style_parse(struct graph_style *style, const char *words)
{
	unsigned numbers = 0;

	while (*(words += strspn(words, ","))) {
		size_t length = strcspn(words, ",");

		if (isdigit((u8)words[0]) || words[0] == '.')
			TRY(apply_number(style, words, length, numbers++));
		else
			TRY(apply_word(style, words, length));
		words += length;
	}
	return NULL;
}
