/* What -g asks for. */
#pragma once

#include "base/error.h"

enum graph_form { GRAPH_ABSOLUTE, GRAPH_FRACTAL, GRAPH_FLAT, GRAPH_FOLDED, GRAPH_NONE };
enum graph_order { ORDER_UNSET, ORDER_CALLER, ORDER_CALLEE };
enum graph_unit { UNIT_PERCENT, UNIT_PERIOD, UNIT_COUNT };

struct graph_style {
	enum graph_form form;
	enum graph_order order;
	enum graph_unit unit;
	double threshold; /* in percent */
	size_t limit;	  /* of the branches at one fork, or of a list's stacks; 0: none */
};

/* Changes what `words` mention and leaves the rest. */
MUST_CHECK struct error *graph_style_parse(struct graph_style *style, const char *words);

static inline bool graph_style_is_tree(const struct graph_style *style)
{
	return style->form == GRAPH_ABSOLUTE || style->form == GRAPH_FRACTAL;
}
