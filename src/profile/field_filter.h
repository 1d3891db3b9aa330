/* `--filter`: one condition on tracepoint fields, bound to each event's format as it turns up. */
#pragma once

#include "base/table.h"
#include "profile/visit.h"

struct field_filter;

/* All `texts` must hold, and there is at least one. A bad one gives ERROR_USAGE. */
MUST_CHECK struct error *field_filter_create(const char *const *texts, size_t count,
					     const struct session *session,
					     struct field_filter **result);
void field_filter_destroy(struct field_filter *filter);

/* Thread-safe. `known` is the calling thread's own table, which starts out empty. */
MUST_CHECK struct error *field_filter_test(struct field_filter *filter, struct table *known,
					   const struct visit *visit, bool *passes);
/* Fails if the condition names a field that none of the session's events has. */
MUST_CHECK struct error *field_filter_check(struct field_filter *filter,
					    const struct session *session);
