/* `info` for people. What was not recorded is left out. */
#include "format/describe/counts.h"
#include "format/describe/raw_events.h"
#include "format/packed/archive.h"
#include "view/describe/info.h"

enum { LABEL_WIDTH = 14, MAX_NAME_WIDTH = 48 };

static void label(struct text *text, const char *name)
{
	text_printf(text, "  %-*s", LABEL_WIDTH, name);
}

static void string_row(struct text *text, const char *name, const char *value)
{
	if (!value)
		return;
	label(text, name);
	text_escaped_string(text, value);
	text_char(text, '\n');
}

static void count_row(struct text *text, const char *name, u64 count, const char *remark)
{
	if (!count)
		return;
	label(text, name);
	text_printf(text, "%" PRIu64 "%s\n", count, remark);
}

static void print_format(struct text *text, const struct info *info)
{
	const struct recording *recording = info->recording;

	label(text, "format");
	if (recording->is_trace_dat)
		text_printf(text, "trace.dat version %u", recording->header_version);
	else
		text_printf(text, "perf.data in %s form", info->form);
	text_printf(text, ", %s-endian", recording->big_endian ? "big" : "little");
	if (recording->word_size)
		text_printf(text, ", %d-bit", recording->word_size * 8);
	if (recording->archive)
		text_put(text, ", packed");
	if (info->compressed_records)
		text_put(text, ", records compressed with zstd");
	if (recording->compression)
		text_printf(text, ", compressed whole with %s", recording->compression);
	text_char(text, '\n');
}

static void print_recorder(struct text *text, const struct info *info)
{
	const struct host *host = &info->recording->host;

	if (info->version) {
		label(text, "recorder");
		text_printf(text, "%s ", info->recorder);
		text_escaped_string(text, info->version);
		text_char(text, '\n');
	}
	if (host->command_line.count)
		label(text, "command");
	for (size_t i = 0; i < host->command_line.count; i++) {
		text_shell_word(text, host->command_line.items[i]);
		text_char(text, i + 1 < host->command_line.count ? ' ' : '\n');
	}
}

static void date_row(struct text *text, const char *name, time_t seconds)
{
	label(text, name);
	text_local_time(text, TIME_ZONED, seconds);
	text_char(text, '\n');
}

static void print_times(struct text *text, const struct info *info)
{
	const struct recording *recording = info->recording;

	if (info->start)
		date_row(text, "started", (time_t)(info->start / NS_PER_SECOND));
	else if (S_ISREG(recording->status.st_mode))
		date_row(text, "file's date", recording->status.st_mtime);
	if (!info->timed)
		return;
	label(text, "duration");
	text_seconds(text, info->duration, 0, 6);
	text_put(text, " s (samples from ");
	text_seconds(text, recording->totals.first_time, 0, 6);
	text_put(text, " to ");
	text_seconds(text, recording->totals.last_time, 0, 6);
	text_put(text, ")\n");
}

static void print_totals(struct text *text, const struct info *info)
{
	const struct recording_totals *totals = &info->recording->totals;

	label(text, "records");
	text_printf(text, "%" PRIu64 "\n", record_count(info->recording));
	label(text, "samples");
	if (recording_holds_counts(info->recording))
		text_put(text, "none: it holds counts, which `anyperf stat report` shows\n");
	else
		text_printf(text, "%" PRIu64 "\n", totals->samples);
	count_row(text, "lost samples", totals->lost_samples, "");
	if (totals->lost_records != totals->lost_samples)
		count_row(text, "lost records", totals->lost_records, "");
	count_row(text, "throttled", info->throttles, info->throttles == 1 ? " time" : " times");
	if (totals->aux_bytes) {
		label(text, "AUX trace");
		text_size(text, (double)totals->aux_bytes);
		text_put(text, ", skipped\n");
	}
}

static void print_machine(struct text *text, const struct info *info)
{
	const struct host *host = &info->recording->host;
	size_t start = text->length;

	text_put(text, "\nMachine\n");
	size_t body = text->length;

	string_row(text, "host", host->name);
	string_row(text, "architecture", info->machine);
	string_row(text, "kernel", host->release);
	string_row(text, "processor", host->cpu_description);
	string_row(text, "CPU id", host->cpu_id);
	if (host->cpus_available) {
		label(text, "CPUs");
		text_printf(text, "%" PRIu32 " of %" PRIu32 " online\n", host->cpus_online,
			    host->cpus_available);
	}
	if (host->memory_kib) {
		label(text, "memory");
		text_size(text, (double)host->memory_kib * 1024);
		text_char(text, '\n');
	}
	if (text->length == body)
		text->length = start;
}

static void text_rate(struct text *text, const struct event *event)
{
	u64 period = event->attr.sample_period;

	if (period && attr_has(&event->attr, ATTR_FREQ))
		text_printf(text, "%" PRIu64 " Hz", period);
	else if (period)
		text_printf(text, "every %" PRIu64, period);
	else if (event->leader && event->leader->attr.sample_type & SAMPLE_READ)
		text_put(text, "with its leader");
	else
		text_put(text, "counted");
}

/* What each sample carries that decides what can be done with it. */
static void text_contents(struct text *text, const struct attr *attr)
{
	static const struct {
		u64 field;
		const char *words;
	} contents[] = {
		{SAMPLE_CALLCHAIN, "call chains"}, {SAMPLE_STACK_USER, "user stacks"},
		{SAMPLE_BRANCH_STACK, "branches"}, {SAMPLE_ADDR, "data addresses"},
		{SAMPLE_RAW, "raw data"},
	};

	for (size_t i = 0; i < COUNT_OF(contents); i++)
		if (attr->sample_period && attr->sample_type & contents[i].field)
			text_printf(text, ", %s", contents[i].words);
}

static void print_events(struct text *text, const struct info *info)
{
	size_t width = strlen("name");
	struct text title = {0};

	VECTOR_EACH(&info->recording->events, event) {
		title.length = 0;
		event_title(&title, info->recording, *event);
		width = MAX(width, MIN(title.length, (size_t)MAX_NAME_WIDTH));
	}
	text_printf(text, "\nEvents\n  %-*s %10s %16s  %s\n", (int)width, "name", "samples",
		    "count", "sampling");
	VECTOR_EACH(&info->recording->events, event) {
		const struct event_census *counts = &info->census.events.items[(*event)->index];

		text_put(text, "  ");
		title.length = 0;
		event_title(&title, info->recording, *event);
		text_field(text, text_bytes(&title), -(int)width);
		text_printf(text, " %10" PRIu64 " %16" PRIu64 "  ", counts->samples,
			    counts->period);
		text_rate(text, *event);
		text_contents(text, &(*event)->attr);
		if (counts->lost_samples)
			text_printf(text, ", %" PRIu64 " lost", counts->lost_samples);
		text_char(text, '\n');
	}
	text->failed |= title.failed;
	text_free(&title);
}

static void print_counted_events(struct text *text, const struct recording *recording)
{
	text_put(text, "\nEvents\n");
	VECTOR_EACH(&recording->events, event) {
		text_put(text, "  ");
		text_event(text, recording, *event);
		text_char(text, '\n');
	}
}

static void print_build_ids(struct text *text, const struct census *census)
{
	if (census->files.count)
		text_put(text, "\nBuild ids\n");
	VECTOR_EACH(&census->files, file) {
		text_put(text, "  ");
		text_file(text, file);
	}
}

static void print_packed_files(struct text *text, const struct archive *archive)
{
	if (archive_files(archive)->count)
		text_put(text, "\nPacked files\n");
	VECTOR_EACH(archive_files(archive), file)
		packed_row(text, packed_file_size(file), packed_kind_name(file->entry.kind),
			   file->entry.path, "");
}

void info_text(struct text *text, const struct info *info)
{
	text_put(text, "Recording\n");
	string_row(text, "file", info->recording->path);
	print_format(text, info);
	print_recorder(text, info);
	print_times(text, info);
	print_totals(text, info);
	print_machine(text, info);
	if (recording_holds_counts(info->recording))
		print_counted_events(text, info->recording);
	else
		print_events(text, info);
	print_build_ids(text, &info->census);
	print_packed_files(text, info->recording->archive);
}
