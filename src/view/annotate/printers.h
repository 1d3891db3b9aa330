/* The forms in which `annotate` prints one function. */
#pragma once

#include "base/json.h"
#include "view/annotate/annotate.h"

MUST_CHECK struct error *annotation_print_text(const struct annotation *annotation,
					       const struct annotate_options *options,
					       struct output *output);
/* The member "events", whose order is that of all counts. */
void annotator_print_json(const struct annotator *annotator, struct json *json);
MUST_CHECK struct error *annotation_print_json(const struct annotation *annotation,
					       struct json *json, struct output *output);
