/* Prints the functions that have a twentieth or more of their event: hottest RECORDING */
#include <anyperf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t period_of(const struct anyperf_totals *totals, const char *event)
{
	const struct anyperf_total *total;
	uint64_t sum = 0;

	for (size_t i = 0; (total = anyperf_total_at(totals, i)); i++)
		sum += strcmp(total->event, event) == 0 ? total->period : 0;
	return sum;
}

static void print_hottest(const struct anyperf_totals *totals)
{
	const struct anyperf_total *total;
	const char *event = "";
	uint64_t whole = 0;

	for (size_t i = 0; (total = anyperf_total_at(totals, i)); i++) {
		if (strcmp(total->event, event) != 0) {
			event = total->event;
			whole = period_of(totals, event);
			printf("%s\n", event);
		}
		if (total->function && total->period >= whole / 20)
			printf("%8" PRIu64 "  %s in %s\n", total->samples, total->function,
			       total->binary);
	}
}

int main(int argc, char **argv)
{
	struct anyperf_recording *recording;
	struct anyperf_totals *totals = NULL;
	struct anyperf_error *error =
		anyperf_open(argc > 1 ? argv[1] : "perf.data", NULL, &recording);
	int status = 0;

	if (!error)
		error = anyperf_get_totals(recording, &totals);
	if (error) {
		fprintf(stderr, "%s\n", anyperf_error_message(error));
		status = 1;
	} else {
		print_hottest(totals);
		fputs(anyperf_notes(recording), stderr);
	}
	anyperf_error_free(error);
	anyperf_totals_free(totals);
	anyperf_close(recording);
	return status;
}
