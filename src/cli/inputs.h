/* Opens the recordings that a command was given, and gathers their notes afterwards. */
#pragma once

#include "cli/common.h"
#include "cli/console.h"

/* A view of one recording. `arguments` are the command's. */
typedef struct error *recording_view(struct recording *recording, const void *arguments,
				     struct output *output);
typedef struct error *session_view(struct session *session, const void *arguments,
				   struct console *console);

/* How the results for several recordings are joined. */
enum joining { JOIN_UNDER_HEADINGS, JOIN_AS_JSON_ARRAY };

/* Shows each recording by itself. One that cannot be read does not stop the others. */
MUST_CHECK struct error *inputs_view_each(struct common_arguments *arguments,
					  struct console *console, recording_view *view,
					  enum joining joining);

/* Shows all recordings together; with --header-only, shows their headers instead. */
MUST_CHECK struct error *inputs_view_together(struct common_arguments *arguments,
					      struct console *console, session_view *view);

/* For commands that make a new recording, `arguments->output`, out of one. */
MUST_CHECK struct error *inputs_rewrite_one(struct common_arguments *arguments,
					    struct console *console, session_view *write);

/* For a session_view: begins the console's output, with the headers if they were asked for. */
MUST_CHECK struct error *inputs_begin_output(struct session *session,
					     const struct common_arguments *arguments,
					     struct console *console);
/* Shows each recording of an open session by itself. */
MUST_CHECK struct error *inputs_view_sources(struct session *session, const void *arguments,
					     struct output *output, recording_view *view);
