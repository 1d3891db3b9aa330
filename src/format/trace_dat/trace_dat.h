/* trace-cmd's trace.dat, versions 6 and 7. */
#pragma once

#include "format/reader.h"

/* Takes over `input`, and reads the description and the first events. */
MUST_CHECK struct error *trace_dat_open(struct recording *recording, struct input *input);
