/* A report to walk through on the terminal. */
#pragma once

#include "view/browser/terminal.h"
#include "view/report/report.h"

/* Returns when the user leaves. The report must be made for `browsing`, and have samples. */
MUST_CHECK struct error *browser_run(struct report *report, bool colour,
				     struct terminal_undo *undo);
