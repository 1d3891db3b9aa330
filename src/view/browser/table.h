/* The browser's main screen, as its keys and its drawing both see it. */
#pragma once

#include "view/browser/outline.h"
#include "view/browser/pane.h"

struct table_screen {
	struct pane pane;
	struct report *report;
	VECTOR(const struct sheet *) sheets; /* those with samples */
	size_t current;
	struct zoom zoom;
	struct outline outline;
	size_t key_widths[MAX_KEYS];
};

extern const struct pane_style table_style;

/* Call it whenever the outline was built. */
void table_measure(struct table_screen *table);
