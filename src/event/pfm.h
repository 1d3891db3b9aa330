/* libpfm4's names for this machine's events. A program links either pfm.c or pfm_absent.c. */
#pragma once

#include "event/catalog.h"
#include "event/parse.h"

/* Sets the attribute and `has_levels`. An event that libpfm4 does not know is no error. */
MUST_CHECK struct error *pfm_encode(const char *name, struct event_choice *choice, bool *found);
MUST_CHECK struct error *pfm_each(catalog_visitor *visit, void *context);
