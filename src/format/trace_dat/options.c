/* The options that describe the machine and its clock. */
#include "base/scan.h"
#include "format/trace_dat/private.h"

enum { NS_PER_MICROSECOND = 1000 };

struct error *refuse_latency_format(void)
{
	return error_new(ERROR_FAILED, "this trace.dat holds a latency tracer's text and no "
				       "events; 'trace-cmd report' prints that text");
}

/* "SYSTEM HOST RELEASE MACHINE" */
static void take_uname(struct recording *recording, char *words)
{
	struct host *host = &recording->host;

	strsep(&words, " ");
	host->name = strsep(&words, " ");
	host->release = strsep(&words, " ");
	host->machine = words;
	recording->arch = words ? arch_by_uname(words) : NULL;
}

static u64 statistic(const char *text, const char *label)
{
	const char *at = strstr(text, label);
	u64 value;

	if (!at)
		return 0;
	at += strlen(label);
	return scan_unsigned(&at, &value) ? value : 0;
}

static struct error *take_statistics(struct dat_reader *reader, const char *text)
{
	reader->has_instances |= strstr(text, "Buffer: ") != NULL;
	if (statistic(text, "\nentries: ") || statistic(text, "\nread events: "))
		TRY_ALLOC(VECTOR_PUSH(&reader->busy_cpus, (s32)statistic(text, "CPU: ")));
	return NULL;
}

static struct error *apply_text(struct dat_reader *reader, u16 id, struct bytes bytes)
{
	struct recording *recording = reader->base.recording;
	char *text = arena_string(&recording->arena, bytes);

	TRY_ALLOC(text);
	switch (id) {
	case OPTION_DATE:
		reader->clock.offset += strtoull(text, NULL, 0) * NS_PER_MICROSECOND;
		/* The events' times are now those on the wall. */
		recording->clock.wall_time = recording->clock.sample_time = reader->clock.offset;
		return NULL;
	case OPTION_OFFSET:
		reader->clock.offset += strtoull(text, NULL, 0);
		return NULL;
	case OPTION_UNAME:
		take_uname(recording, text);
		return NULL;
	case OPTION_VERSION:
		recording->host.recorder_version = strsep(&text, " ");
		return NULL;
	default:
		return take_statistics(reader, text);
	}
}

struct error *option_apply(struct dat_reader *reader, u16 id, struct cursor option)
{
	struct host *host = &reader->base.recording->host;

	switch (id) {
	case OPTION_DATE:
	case OPTION_OFFSET:
	case OPTION_UNAME:
	case OPTION_VERSION:
	case OPTION_CPU_STATISTICS:
		return apply_text(reader, id, cursor_padded_text(&option, cursor_left(&option)));
	case OPTION_CPU_COUNT:
		host->cpus_online = host->cpus_available = cursor_u32(&option);
		break;
	case OPTION_TIME_SHIFT:
		TRY(trace_clock_read_shift(&reader->clock, &option));
		break;
	case OPTION_TSC_TO_NANOSECONDS:
		reader->clock.multiplier = cursor_u32(&option);
		reader->clock.shift = cursor_u32(&option);
		break;
	default:
		break;
	}
	if (option.overrun)
		reader_damage(&reader->base, "option %u is shorter than its content says", id);
	return NULL;
}
