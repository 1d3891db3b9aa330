/* The events that this machine has names for. */
#pragma once

#include "base/error.h"

enum catalog_kind {
	CATALOG_HARDWARE,
	CATALOG_SOFTWARE,
	CATALOG_CACHE,
	CATALOG_PMU,
	CATALOG_TRACEPOINT,
	CATALOG_LIBPFM,
	CATALOG_KINDS,
};

/* Valid during the visit. */
struct catalog_entry {
	const char *name;
	const char *alias;  /* a second name; may be NULL */
	const char *detail; /* may be NULL */
	bool is_template;   /* it shows a syntax, and is no event itself */
};

typedef struct error *catalog_visitor(void *context, const struct catalog_entry *entry);

MUST_CHECK struct error *catalog_each(enum catalog_kind kind, catalog_visitor *visit,
				      void *context);
