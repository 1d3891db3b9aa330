/* The feature sections of the new file. */
#include "format/describe/features.h"
#include "format/perf/rewrite_parts.h"
#include "format/perf/writer.h"

/* struct bpf_prog_info, as far as perf 6.1 knows it. */
enum { PORTABLE_BPF_INFO_SIZE = 232 };

/* See recoder.h for the notation. Sections without a layout cannot change their byte order. */
static const char *const layouts[] = {
	[FEATURE_HOSTNAME] = "s",
	[FEATURE_OSRELEASE] = "s",
	[FEATURE_VERSION] = "s",
	[FEATURE_ARCH] = "s",
	[FEATURE_NRCPUS] = "44",
	[FEATURE_CPUDESC] = "s",
	[FEATURE_CPUID] = "s",
	[FEATURE_TOTAL_MEM] = "8",
	[FEATURE_CMDLINE] = "4[s]",
	[FEATURE_CPU_TOPOLOGY] = "4[s]4[s]?c[44]?4[s]c[4]",
	[FEATURE_NUMA_TOPOLOGY] = "4[488s]",
	[FEATURE_BRANCH_STACK] = "",
	[FEATURE_PMU_MAPPINGS] = "4[4s]",
	[FEATURE_GROUP_DESC] = "4[s44]",
	[FEATURE_STAT] = "",
	[FEATURE_CACHE] = "44[4444sss]",
	[FEATURE_SAMPLE_TIME] = "88",
	[FEATURE_MEM_TOPOLOGY] = "888[888m]",
	[FEATURE_CLOCKID] = "8",
	[FEATURE_CPU_PMU_CAPS] = "4[ss]",
	[FEATURE_CLOCK_DATA] = "4488",
	[FEATURE_HYBRID_TOPOLOGY] = "4[ss]",
	[FEATURE_PMU_CAPS] = "4[4[ss]s]",
	[FEATURE_E_MACHINE] = "44",
	[FEATURE_CACHE_LINE_SIZE] = "4",
};

/*
 * After the magic, the version and the byte order: word and page size, two layouts, ftrace's
 * formats, the other systems' formats, kallsyms, printk formats and, since 0.6, command names.
 */
#define TRACING_START "..11z"
#define TRACING_REST "14z8bz8b4[8b]4[z4[8b]]4b4b?8b"

/* It states a byte order of its own, which is that of the payloads. */
static bool recode_tracing_data(struct recoder *recoder)
{
	bool swaps = recoder_swaps(recoder);

	recode(recoder, TRACING_START);
	recoder->in.big_endian = cursor_u8(&recoder->in);
	recoder->big_endian = recoder->in.big_endian != swaps;
	recode_put(recoder, recoder->big_endian, 1);
	recode(recoder, TRACING_REST);
	return !recoder->in.overrun;
}

static bool put_build_ids(struct recoder *recoder)
{
	VECTOR_EACH(&recoder->recording->build_ids, entry)
		perf_put_build_id(
			recoder->out,
			(struct written_build_id){entry->path,
						  {entry->build_id.bytes, entry->build_id.size},
						  (u16)entry->mode,
						  entry->pid},
			recoder->big_endian);
	return recoder->recording->build_ids.count;
}

/* Readers would otherwise need a pass over the records to learn this. */
static bool put_sample_times(struct recoder *recoder)
{
	const struct recording_totals *totals = &recoder->recording->totals;

	recode_put(recoder, totals->first_time, 8);
	recode_put(recoder, totals->last_time, 8);
	return totals->last_time;
}

static bool has_portable_bpf_info(struct cursor section)
{
	cursor_skip(&section, 4);
	return cursor_u32(&section) <= PORTABLE_BPF_INFO_SIZE;
}

static bool has_place(const struct rewriting *rewriting, unsigned feature, struct cursor section)
{
	if (feature == FEATURE_AUXTRACE || feature == FEATURE_DIR_FORMAT ||
	    feature == FEATURE_COMPRESSED)
		return false;
	if (!rewriting->portable)
		return true;
	if (feature == FEATURE_BPF_PROG_INFO)
		return has_portable_bpf_info(section);
	return feature && feature <= FEATURE_PMU_CAPS;
}

bool rewrite_feature(const struct rewriting *rewriting, unsigned feature, struct text *out)
{
	const struct recording *recording = rewriting->recording;
	struct bytes section = recording->features[feature];
	struct recoder recoder = {recording, cursor_over(section, recording->big_endian), out,
				  rewriting->big_endian};
	const char *layout = feature < COUNT_OF(layouts) ? layouts[feature] : NULL;

	if (feature == FEATURE_SAMPLE_TIME && !recording->last_sample_time)
		return put_sample_times(&recoder);
	/* perf finds the word size of a foreign file by where this section's bit is. */
	if (feature == FEATURE_HOSTNAME && !section.size && rewriting->big_endian) {
		perf_put_string(out, "", rewriting->big_endian);
		return true;
	}
	if (!section.data || !has_place(rewriting, feature, recoder.in))
		return false;
	if (rewriting->portable || recoder_swaps(&recoder)) {
		if (feature == FEATURE_BUILD_ID)
			return put_build_ids(&recoder);
		if (feature == FEATURE_TRACING_DATA)
			return recode_tracing_data(&recoder);
		if (layout) {
			recode(&recoder, layout);
			return !recoder.in.overrun;
		}
	}
	recode_rest(&recoder);
	return !recoder_swaps(&recoder);
}
