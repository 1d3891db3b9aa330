/* The pager: $PERF_PAGER, else $PAGER, else less. A process has at most one. */
#pragma once

#include "base/error.h"

/* Puts a pager behind standard output, unless the user's choice is "" or "cat". */
MUST_CHECK struct error *pager_start(void);
bool pager_is_running(void);
/*
 * Ends the pager's input and waits until the user leaves it. False if it could not be run. Does
 * nothing without a pager, and may be called from a signal handler.
 */
bool pager_finish(void);
