/* The browser's screen for annotated code. */
#pragma once

#include "view/annotate/annotation.h"
#include "view/browser/pane.h"

/* Returns when the user goes back. Why a function cannot be shown becomes the screen's message. */
MUST_CHECK struct error *listing_browse(struct screen *screen, struct annotator *annotator,
					const struct function *function);
