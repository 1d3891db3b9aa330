/* perf's `--header`. */
#include "format/reader.h"
#include "view/describe/describe.h"
#include "view/describe/sections.h"

#define NS_PER_MS 1e6

static void print_cpu_count(struct text *text, const struct recording *recording,
			    UNUSED struct cursor *section)
{
	text_printf(text, "# nrcpus online : %" PRIu32 "\n# nrcpus avail : %" PRIu32 "\n",
		    recording->host.cpus_online, recording->host.cpus_available);
}

static void print_memory(struct text *text, const struct recording *recording,
			 UNUSED struct cursor *section)
{
	text_printf(text, "# total memory : %" PRIu64 " kB\n", recording->host.memory_kib);
}

static void print_command_line(struct text *text, const struct recording *recording,
			       UNUSED struct cursor *section)
{
	text_put(text, "# cmdline : ");
	VECTOR_EACH(&recording->host.command_line, word) {
		text_escaped_string(text, *word);
		text_char(text, ' ');
	}
	text_char(text, '\n');
}

static void print_event(struct text *text, const struct recording *recording,
			const struct event *event)
{
	text_put(text, "# event : name = ");
	text_escaped_string(text, event->name);
	text_put(text, ", ");
	for (size_t i = 0; i < event->ids.count; i++)
		text_printf(text, "%s%" PRIu64, i ? ", " : ", id = { ", event->ids.items[i]);
	text_put(text, event->ids.count ? " }, " : ", ");
	text_attr(text, recording, event, " = ");
	text_char(text, '\n');
}

static void print_events(struct text *text, const struct recording *recording,
			 UNUSED struct cursor *section)
{
	VECTOR_EACH(&recording->events, event)
		print_event(text, recording, *event);
}

static void print_groups(struct text *text, const struct recording *recording,
			 UNUSED struct cursor *section)
{
	for (size_t first = 0, end; first < recording->events.count; first = end) {
		end = group_end(recording, first);
		if (end - first == 1)
			continue;
		text_put(text, "# group: ");
		text_group(text, recording, first, end);
		text_char(text, '\n');
	}
}

static void print_sample_times(struct text *text, const struct recording *recording,
			       UNUSED struct cursor *section)
{
	u64 first = recording->first_sample_time, last = recording->last_sample_time;

	text_put(text, "# time of first sample : ");
	text_seconds(text, first, 0, 6);
	text_put(text, "\n# time of last sample : ");
	text_seconds(text, last, 0, 6);
	text_printf(text, "\n# sample duration : %10.3f ms\n",
		    (double)(last - MIN(first, last)) / NS_PER_MS);
}

/* The section holds the clock's resolution in nanoseconds; perf's figure is right for 1. */
static void print_clock_frequency(struct text *text, UNUSED const struct recording *recording,
				  struct cursor *section)
{
	u64 resolution = cursor_u64(section);

	text_printf(text, "# clockid frequency: %g MHz\n",
		    resolution ? 1000 / (double)resolution : 0);
}

static void print_clock_reference(struct text *text, const struct recording *recording,
				  UNUSED struct cursor *section)
{
	const struct clock_reference *clock = &recording->clock;
	const char *name = clock_name(clock->clockid);

	if (!name)
		name = "(not found)";
	text_printf(text, "# clockid: %s (%" PRIu32 ")\n# reference time: ", name, clock->clockid);
	text_local_time(text, TIME_PLAIN, (time_t)(clock->wall_time / NS_PER_SECOND));
	text_char(text, '.');
	text_digits(text, clock->wall_time % NS_PER_SECOND / 1000, 6);
	text_put(text, " = ");
	text_seconds(text, clock->wall_time, 0, 6);
	text_put(text, " (TOD) = ");
	text_seconds(text, clock->sample_time, 0, 9);
	text_printf(text, " (%s)\n", name);
}

static void print_directory_version(struct text *text, UNUSED const struct recording *recording,
				    struct cursor *section)
{
	text_printf(text, "# directory data version : %" PRIu64 "\n", cursor_u64(section));
}

static void print_compression(struct text *text, UNUSED const struct recording *recording,
			      struct cursor *section)
{
	struct compression_facts compression = compression_decode(section);

	text_printf(text, "# compressed : %s, level = %" PRIu32 ", ratio = %" PRIu32 "\n",
		    compression.zstd ? "Zstd" : "Unknown", compression.level, compression.ratio);
}

static void print_elf_machine(struct text *text, UNUSED const struct recording *recording,
			      struct cursor *section)
{
	text_printf(text, "# e_machine : %" PRIu32 "\n", cursor_u32(section));
	text_printf(text, "#   e_flags : %" PRIu32 "\n", cursor_u32(section));
}

static const struct section_view {
	section_printer *print;
	const char *label;  /* of a section that is one string */
	const char *remark; /* for a section that speaks by being there */
	bool lengthy;	    /* shown only with -I */
} views[] = {
	[FEATURE_HOSTNAME] = {.label = "# hostname : "},
	[FEATURE_OSRELEASE] = {.label = "# os release : "},
	[FEATURE_VERSION] = {.label = "# perf version : "},
	[FEATURE_ARCH] = {.label = "# arch : "},
	[FEATURE_NRCPUS] = {print_cpu_count},
	[FEATURE_CPUDESC] = {.label = "# cpudesc : "},
	[FEATURE_CPUID] = {.label = "# cpuid : "},
	[FEATURE_TOTAL_MEM] = {print_memory},
	[FEATURE_CMDLINE] = {print_command_line},
	[FEATURE_EVENT_DESC] = {print_events},
	[FEATURE_CPU_TOPOLOGY] = {print_cpu_topology, .lengthy = true},
	[FEATURE_NUMA_TOPOLOGY] = {print_numa_topology, .lengthy = true},
	[FEATURE_BRANCH_STACK] = {.remark = "# contains samples with branch stack\n"},
	[FEATURE_PMU_MAPPINGS] = {print_pmu_mappings},
	[FEATURE_GROUP_DESC] = {print_groups},
	[FEATURE_AUXTRACE] = {.remark = "# contains AUX area data (e.g. instruction trace)\n"},
	[FEATURE_STAT] = {.remark = "# contains stat data\n"},
	[FEATURE_CACHE] = {print_caches, .lengthy = true},
	[FEATURE_SAMPLE_TIME] = {print_sample_times},
	[FEATURE_MEM_TOPOLOGY] = {print_memory_topology, .lengthy = true},
	[FEATURE_CLOCKID] = {print_clock_frequency},
	[FEATURE_DIR_FORMAT] = {print_directory_version},
	[FEATURE_BPF_PROG_INFO] = {print_bpf_programs},
	[FEATURE_BPF_BTF] = {print_btf},
	[FEATURE_COMPRESSED] = {print_compression},
	[FEATURE_CPU_PMU_CAPS] = {print_cpu_pmu_capabilities},
	[FEATURE_CLOCK_DATA] = {print_clock_reference},
	[FEATURE_HYBRID_TOPOLOGY] = {print_hybrid_topology, .lengthy = true},
	[FEATURE_PMU_CAPS] = {print_pmu_capabilities},
	[FEATURE_CPU_DOMAIN_INFO] = {print_scheduler_domains, .lengthy = true},
	[FEATURE_E_MACHINE] = {print_elf_machine},
	[FEATURE_CACHE_LINE_SIZE] = {print_cache_line_size},
};

static struct error *print_section(struct text *text, const struct recording *recording,
				   unsigned feature, bool full)
{
	const struct section_view *view = &views[feature];
	struct cursor section = section_cursor(recording, feature);
	bool empty = !cursor_left(&section);

	if (view->remark)
		text_put(text, view->remark);
	else if (view->lengthy && !full)
		text_printf(text, "# %s info available, use -I to display\n",
			    feature_name(feature));
	else if (view->label)
		text_line(text, view->label, section_string(&section));
	else if (view->print && !empty)
		view->print(text, recording, &section);
	/* Damage to a string was noted when the recording was opened. */
	return empty || view->label ? NULL : section_check(&section, feature);
}

static void print_layout(struct text *text, const struct recording *recording)
{
	bool pipe = recording->form == FORM_PIPE;
	u64 offset = pipe ? 0 : recording->data_offset, size = pipe ? 0 : recording->data_size;

	text_put(text, "# ========\n# captured on    : ");
	text_local_time(text, TIME_IN_WORDS, recording->status.st_mtime);
	text_printf(text, "\n# header version : %u\n", recording->header_version);
	text_printf(text, "# data offset    : %" PRIu64 "\n", offset);
	text_printf(text, "# data size      : %" PRIu64 "\n", size);
	if (!recording->is_trace_dat)
		text_printf(text, "# feat offset    : %" PRIu64 "\n", offset + size);
}

static void print_missing(struct text *text, const struct recording *recording)
{
	text_put(text, "# missing features: ");
	for (unsigned feature = 1; feature < COUNT_OF(views); feature++)
		if (!recording->features[feature].data)
			text_printf(text, "%s ", feature_name(feature));
	text_char(text, '\n');
}

/* A trace.dat has no feature sections. */
static void print_trace_dat(struct text *text, const struct recording *recording)
{
	const struct host *host = &recording->host;
	const char *const lines[][2] = {{"# hostname : ", host->name},
					{"# os release : ", host->release},
					{"# trace-cmd version : ", host->recorder_version},
					{"# arch : ", host->machine}};

	for (size_t i = 0; i < COUNT_OF(lines); i++)
		if (lines[i][1])
			text_line(text, lines[i][0], bytes_of(lines[i][1]));
	print_cpu_count(text, recording, NULL);
}

struct error *header_print(struct recording *recording, bool full, struct output *output)
{
	static const char closing[] = "# ========\n#\n";
	struct text *text = &output->text;

	print_layout(text, recording);
	if (recording->is_trace_dat) {
		print_trace_dat(text, recording);
		text_put(text, closing);
		return NULL;
	}
	if (recording->form == FORM_PIPE)
		text_put(text, closing);
	for (unsigned feature = 1; feature < COUNT_OF(views); feature++)
		if (recording->features[feature].data)
			TRY(reader_tolerate(recording->reader,
					    print_section(text, recording, feature, full)));
	if (recording->form != FORM_PIPE) {
		print_missing(text, recording);
		text_put(text, closing);
	}
	return NULL;
}
