/* Prints each context switch in a perf.data or trace.dat of sched:sched_switch: switches RECORDING
 */
#include <anyperf.h>
#include <inttypes.h>
#include <stdio.h>

static bool print_switch(const struct anyperf_sample *sample, void *context)
{
	struct anyperf_value comm = anyperf_sample_field(sample, "next_comm");
	struct anyperf_value pid = anyperf_sample_field(sample, "next_pid");
	const char *function = anyperf_frame_function(anyperf_sample_frame(sample, 0));

	if (comm.kind != ANYPERF_STRING)
		return true;
	return fprintf(context, "%" PRIu64 " cpu %" PRId32 " runs %.*s/%" PRIu64 " from %s\n",
		       anyperf_sample_time(sample), anyperf_sample_cpu(sample), (int)comm.size,
		       comm.bytes, pid.number, function ? function : "?") > 0;
}

int main(int argc, char **argv)
{
	struct anyperf_recording *recording;
	struct anyperf_error *error =
		anyperf_open(argc > 1 ? argv[1] : "perf.data", NULL, &recording);
	int status = 0;

	if (!error)
		error = anyperf_each_sample(recording, print_switch, stdout);
	if (error) {
		fprintf(stderr, "%s\n", anyperf_error_message(error));
		status = 1;
	}
	anyperf_error_free(error);
	anyperf_close(recording);
	return status;
}
