#include "view/describe/info.h"

#include "format/describe/features.h"
#include "format/perf/types.h"
#include "view/describe/describe.h"

static void identify_recorder(struct info *info)
{
	const struct recording *recording = info->recording;
	const struct host *host = &recording->host;
	const char *version = meta_info_value(recording, "simpleperf_version");
	bool simpleperf = version || (host->command_line.count &&
				      strstr(host->command_line.items[0], "simpleperf"));

	info->recorder = simpleperf ? "simpleperf" : "perf";
	if (recording->is_trace_dat)
		info->recorder = "trace-cmd";
	info->version = version ? version : host->recorder_version;
}

static void sum_up(struct info *info)
{
	const struct recording *recording = info->recording;
	const struct recording_totals *totals = &recording->totals;

	info->form = recording_form_name(recording);
	info->machine = recording_machine(recording);
	identify_recorder(info);
	info->compressed_records =
		totals->by_type[PERF_COMPRESSED] || totals->by_type[PERF_COMPRESSED2];
	info->timed = totals->samples && totals->last_time;
	info->duration = info->timed ? totals->last_time - totals->first_time : 0;
	info->start = recording_start_on_the_wall(recording, info->timed ? totals->first_time : 0);
	info->throttles = totals->by_type[PERF_THROTTLE];
}

struct error *info_print(struct recording *recording, bool json, struct output *output)
{
	struct info info = {.recording = recording};
	struct error *error = census_take(&info.census, recording, NULL);

	if (!error) {
		sum_up(&info);
		(json ? info_json : info_text)(&output->text, &info);
	}
	census_free(&info.census);
	return error;
}
