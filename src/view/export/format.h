/* What a format is, and what it gets to write from. */
#pragma once

#include "base/new_file.h"
#include "base/output.h"
#include "view/export/events.h"

struct export_job {
	const struct session *session;
	const struct profile *profile; /* with the samples of the chosen events only */
	struct export_events events;
	struct new_file file;
	struct output output; /* into the file */
};

struct export_format {
	const char *name;
	const char *endings[4];
	bool is_text, holds_many_events;
	struct profile_options needs;
	struct error *(*write)(struct export_job *job);
};

extern const struct export_format folded_format, svg_format, pprof_format, firefox_format,
	perfetto_format, sqlite_format;
