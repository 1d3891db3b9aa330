/* perf.data as a source of records: in file, pipe and directory form. */
#pragma once

#include "format/reader.h"

bool perf_data_recognise(struct bytes start);
/* Takes over `input`, and sets the recording's reader even if it fails. */
MUST_CHECK struct error *perf_data_open(struct recording *recording, struct input *input);
