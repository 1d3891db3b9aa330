/* Whole recordings. The two formats differ only in their seeds. */
#include "fuzz/views.h"

static size_t read_recording(struct bytes input, unsigned way)
{
	input_write(input);
	return view_input(way);
}

const struct target target_perf_data = {"perf_data", read_recording, VIEW_COUNT};
const struct target target_trace_dat = {"trace_dat", read_recording, VIEW_COUNT};
