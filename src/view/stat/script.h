/* `script` on a recording of counts: what each counter has counted in each round. */
#pragma once

#include "base/output.h"
#include "format/describe/counts.h"

/* Uses up the recording's one reading. */
MUST_CHECK struct error *stat_script_print(struct recording *recording, struct output *output);
