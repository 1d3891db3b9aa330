/* perf.data's feature sections: what the recorder wrote down about the machine and the events. */
#pragma once

#include "format/recording.h"

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID,
	FEATURE_HOSTNAME,
	FEATURE_OSRELEASE,
	FEATURE_VERSION,
	FEATURE_ARCH,
	FEATURE_NRCPUS,
	FEATURE_CPUDESC,
	FEATURE_CPUID,
	FEATURE_TOTAL_MEM,
	FEATURE_CMDLINE,
	FEATURE_EVENT_DESC,
	FEATURE_CPU_TOPOLOGY,
	FEATURE_NUMA_TOPOLOGY,
	FEATURE_BRANCH_STACK,
	FEATURE_PMU_MAPPINGS,
	FEATURE_GROUP_DESC,
	FEATURE_AUXTRACE,
	FEATURE_STAT,
	FEATURE_CACHE,
	FEATURE_SAMPLE_TIME,
	FEATURE_MEM_TOPOLOGY,
	FEATURE_CLOCKID,
	FEATURE_DIR_FORMAT,
	FEATURE_BPF_PROG_INFO,
	FEATURE_BPF_BTF,
	FEATURE_COMPRESSED,
	FEATURE_CPU_PMU_CAPS,
	FEATURE_CLOCK_DATA,
	FEATURE_HYBRID_TOPOLOGY,
	FEATURE_PMU_CAPS,
	FEATURE_CPU_DOMAIN_INFO,
	FEATURE_E_MACHINE,
	FEATURE_CACHE_LINE_SIZE,

	FEATURE_SIMPLEPERF_FILE = 128,
	FEATURE_SIMPLEPERF_META_INFO,
	FEATURE_SIMPLEPERF_FILE2 = 132,
};

/* Values inside the sections. */
enum { CLOCK_DATA_VERSION = 1, COMPRESSION_ZSTD = 1, HOST_PID = -1, GUEST_PID = 0 };
#define UNNAMED_GROUP "{anon_group}"

/*
 * Fills in the recording's description from its raw section `feature`: host, architecture, word
 * size, clock, sample times, build ids, and the names and groups of its events, which must have
 * been added already. Sections that only `--header` shows are left alone. A bad section gives
 * ERROR_DAMAGED with the section's name and the cause, and keeps what was whole.
 */
MUST_CHECK struct error *features_apply(struct recording *recording, unsigned feature);

/* Decodes one entry of the BUILD_ID section, which is also a pipe's BUILD_ID record. */
bool build_id_record_decode(struct build_id_record *result, u16 misc, struct cursor body);

/* perf's name without "HEADER_", such as "BUILD_ID"; NULL for a section that perf does not have. */
const char *feature_name(unsigned feature);

/* The value of `key` in simpleperf's META_INFO section; NULL if there is none. Not escaped. */
const char *meta_info_value(const struct recording *recording, const char *key);
