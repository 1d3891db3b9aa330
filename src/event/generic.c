#include "event/generic.h"

static const struct generic_name types[] = {
	{"hardware", "PERF_TYPE_HARDWARE"},
	{"software", "PERF_TYPE_SOFTWARE"},
	{"tracepoint", "PERF_TYPE_TRACEPOINT"},
	{"cache", "PERF_TYPE_HW_CACHE"},
	{"raw", "PERF_TYPE_RAW"},
	{"breakpoint", "PERF_TYPE_BREAKPOINT"},
};

static const struct generic_name hardware_events[] = {
	{"cycles", "PERF_COUNT_HW_CPU_CYCLES"},
	{"instructions", "PERF_COUNT_HW_INSTRUCTIONS"},
	{"cache-references", "PERF_COUNT_HW_CACHE_REFERENCES"},
	{"cache-misses", "PERF_COUNT_HW_CACHE_MISSES"},
	{"branches", "PERF_COUNT_HW_BRANCH_INSTRUCTIONS"},
	{"branch-misses", "PERF_COUNT_HW_BRANCH_MISSES"},
	{"bus-cycles", "PERF_COUNT_HW_BUS_CYCLES"},
	{"stalled-cycles-frontend", "PERF_COUNT_HW_STALLED_CYCLES_FRONTEND"},
	{"stalled-cycles-backend", "PERF_COUNT_HW_STALLED_CYCLES_BACKEND"},
	{"ref-cycles", "PERF_COUNT_HW_REF_CPU_CYCLES"},
};

static const struct generic_name software_events[] = {
	{"cpu-clock", "PERF_COUNT_SW_CPU_CLOCK"},
	{"task-clock", "PERF_COUNT_SW_TASK_CLOCK"},
	{"page-faults", "PERF_COUNT_SW_PAGE_FAULTS"},
	{"context-switches", "PERF_COUNT_SW_CONTEXT_SWITCHES"},
	{"cpu-migrations", "PERF_COUNT_SW_CPU_MIGRATIONS"},
	{"minor-faults", "PERF_COUNT_SW_PAGE_FAULTS_MIN"},
	{"major-faults", "PERF_COUNT_SW_PAGE_FAULTS_MAJ"},
	{"alignment-faults", "PERF_COUNT_SW_ALIGNMENT_FAULTS"},
	{"emulation-faults", "PERF_COUNT_SW_EMULATION_FAULTS"},
	{"dummy", "PERF_COUNT_SW_DUMMY"},
	{"bpf-output", "PERF_COUNT_SW_BPF_OUTPUT"},
	{"cgroup-switches", "PERF_COUNT_SW_CGROUP_SWITCHES"},
};

static const struct generic_name caches[] = {
	{"L1-dcache", "PERF_COUNT_HW_CACHE_L1D"}, {"L1-icache", "PERF_COUNT_HW_CACHE_L1I"},
	{"LLC", "PERF_COUNT_HW_CACHE_LL"},	  {"dTLB", "PERF_COUNT_HW_CACHE_DTLB"},
	{"iTLB", "PERF_COUNT_HW_CACHE_ITLB"},	  {"branch", "PERF_COUNT_HW_CACHE_BPU"},
	{"node", "PERF_COUNT_HW_CACHE_NODE"},
};

static const struct generic_name cache_operations[] = {
	{"load", "PERF_COUNT_HW_CACHE_OP_READ"},
	{"store", "PERF_COUNT_HW_CACHE_OP_WRITE"},
	{"prefetch", "PERF_COUNT_HW_CACHE_OP_PREFETCH"},
};

static const char *const cache_accesses[] = {"loads", "stores", "prefetches"};

static const struct generic_name cache_results[] = {
	{"refs", "PERF_COUNT_HW_CACHE_RESULT_ACCESS"},
	{"misses", "PERF_COUNT_HW_CACHE_RESULT_MISS"},
};

#define ENTRY(table, index) ((index) < COUNT_OF(table) ? &(table)[index] : NULL)

u32 generic_pmu(const struct attr *attr)
{
	if (attr->type != EVENT_HARDWARE && attr->type != EVENT_HW_CACHE)
		return 0;
	return (u32)(attr->config >> 32);
}

u64 generic_config(const struct attr *attr)
{
	return generic_pmu(attr) ? (u32)attr->config : attr->config;
}

const struct generic_name *generic_event(const struct attr *attr)
{
	u64 config = generic_config(attr);

	if (attr->type == EVENT_HARDWARE)
		return ENTRY(hardware_events, config);
	return attr->type == EVENT_SOFTWARE ? ENTRY(software_events, config) : NULL;
}

bool generic_cache_event(const struct attr *attr, struct cache_event *result)
{
	u64 config = generic_config(attr);
	u64 cache = config & 0xff, operation = config >> 8 & 0xff, outcome = config >> 16;

	if (attr->type != EVENT_HW_CACHE || cache >= COUNT_OF(caches) ||
	    operation >= COUNT_OF(cache_operations) || outcome >= COUNT_OF(cache_results))
		return false;
	*result = (struct cache_event){
		.cache = &caches[cache],
		.operation = &cache_operations[operation],
		.result = &cache_results[outcome],
		.accesses = cache_accesses[operation],
		.misses = outcome != 0,
	};
	return true;
}

const struct generic_name *generic_type(u32 type)
{
	return ENTRY(types, type);
}
