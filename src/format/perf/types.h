/* The numbers in a perf.data record's header. */
#pragma once

#include "base/types.h"

enum perf_record_type {
	/* Written by the kernel. */
	PERF_MMAP = 1,
	PERF_LOST,
	PERF_COMM,
	PERF_EXIT,
	PERF_THROTTLE,
	PERF_UNTHROTTLE,
	PERF_FORK,
	PERF_READ,
	PERF_SAMPLE,
	PERF_MMAP2,
	PERF_AUX,
	PERF_ITRACE_START,
	PERF_LOST_SAMPLES,
	PERF_SWITCH,
	PERF_SWITCH_CPU_WIDE,
	PERF_NAMESPACES,
	PERF_KSYMBOL,
	PERF_BPF_EVENT,
	PERF_CGROUP,
	PERF_TEXT_POKE,
	PERF_AUX_OUTPUT_HW_ID,
	PERF_CALLCHAIN_DEFERRED,

	/* Written by perf itself. */
	PERF_ATTR = 64,
	PERF_EVENT_TYPE,
	PERF_TRACING_DATA,
	PERF_BUILD_ID,
	PERF_FINISHED_ROUND,
	PERF_ID_INDEX,
	PERF_AUXTRACE_INFO,
	PERF_AUXTRACE,
	PERF_AUXTRACE_ERROR,
	PERF_THREAD_MAP,
	PERF_CPU_MAP,
	PERF_STAT_CONFIG,
	PERF_STAT,
	PERF_STAT_ROUND,
	PERF_EVENT_UPDATE,
	PERF_TIME_CONV,
	PERF_FEATURE,
	PERF_COMPRESSED,
	PERF_FINISHED_INIT,
	PERF_COMPRESSED2,
	PERF_BPF_METADATA,
	PERF_SCHEDSTAT_CPU,
	PERF_SCHEDSTAT_DOMAIN,

	SIMPLEPERF_FIRST = 32768,
	SIMPLEPERF_KERNEL_SYMBOL,
	SIMPLEPERF_DSO,
	SIMPLEPERF_SYMBOL,
	SIMPLEPERF_SPLIT,
	SIMPLEPERF_SPLIT_END,
	SIMPLEPERF_EVENT_ID,
	SIMPLEPERF_CALLCHAIN,
	SIMPLEPERF_UNWINDING_RESULT,
	SIMPLEPERF_TRACING_DATA,
};

/* The header's `misc`. The upper bits mean different things for different types. */
enum {
	MISC_MODE_MASK = 7,
	MISC_MMAP_DATA = 1 << 13,
	MISC_COMM_EXEC = 1 << 13,
	MISC_FORK_PREEXISTING = 1 << 13,
	MISC_SWITCH_OUT = 1 << 13,
	MISC_SWITCH_PREEMPTED = 1 << 14,
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_LOST_BY_FILTER = 1 << 15,
	MISC_BUILD_ID_HAS_SIZE = 1 << 15,
};

enum { PERF_HEADER_SIZE = 8 };

/* What an EVENT_UPDATE record brings, and the forms of a map of processors. */
enum { UPDATE_UNIT, UPDATE_SCALE, UPDATE_NAME, UPDATE_CPUS };
enum { CPU_MAP_LIST, CPU_MAP_MASK, CPU_MAP_RANGE };

/* The file around the records. */
#define PERF_MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" if little-endian */
enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, SECTION_SIZE = 16, FEATURE_LIMIT = 256 };

/*
 * Follows the file's header if the recording machine's byte order, which its stack copies and
 * binaries keep, is not the file's. perf steps over it.
 */
#define FOREIGN_MEMORY_TAG "anyperf: swapped"

/*
 * Follows the attributes if the recorder has left a first copy of the feature sections there, for
 * the case that it never finishes. Each is its number and size, in 64 bits, and its content.
 */
#define EARLY_FEATURES_TAG "anyperf: started"

/* The name without "PERF_RECORD_", such as "MMAP2"; NULL for a type that perf does not have. */
const char *perf_record_name(u32 type);
