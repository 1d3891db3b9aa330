#include "event/generic.h"

#include <string.h>

#include "base/scan.h"

static const struct generic_name types[] = {
	{"hardware", "PERF_TYPE_HARDWARE"},
	{"software", "PERF_TYPE_SOFTWARE"},
	{"tracepoint", "PERF_TYPE_TRACEPOINT"},
	{"cache", "PERF_TYPE_HW_CACHE"},
	{"raw", "PERF_TYPE_RAW"},
	{"breakpoint", "PERF_TYPE_BREAKPOINT"},
};

static const struct generic_name hardware_events[] = {
	{"cycles", "PERF_COUNT_HW_CPU_CYCLES", "cpu-cycles"},
	{"instructions", "PERF_COUNT_HW_INSTRUCTIONS"},
	{"cache-references", "PERF_COUNT_HW_CACHE_REFERENCES"},
	{"cache-misses", "PERF_COUNT_HW_CACHE_MISSES"},
	{"branches", "PERF_COUNT_HW_BRANCH_INSTRUCTIONS", "branch-instructions"},
	{"branch-misses", "PERF_COUNT_HW_BRANCH_MISSES"},
	{"bus-cycles", "PERF_COUNT_HW_BUS_CYCLES"},
	{"stalled-cycles-frontend", "PERF_COUNT_HW_STALLED_CYCLES_FRONTEND",
	 "idle-cycles-frontend"},
	{"stalled-cycles-backend", "PERF_COUNT_HW_STALLED_CYCLES_BACKEND", "idle-cycles-backend"},
	{"ref-cycles", "PERF_COUNT_HW_REF_CPU_CYCLES"},
};

static const struct generic_name software_events[] = {
	{"cpu-clock", "PERF_COUNT_SW_CPU_CLOCK"},
	{"task-clock", "PERF_COUNT_SW_TASK_CLOCK"},
	{"page-faults", "PERF_COUNT_SW_PAGE_FAULTS", "faults"},
	{"context-switches", "PERF_COUNT_SW_CONTEXT_SWITCHES", "cs"},
	{"cpu-migrations", "PERF_COUNT_SW_CPU_MIGRATIONS", "migrations"},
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

/* Nothing is stored in a cache of code, and branches are only looked up. */
static bool cache_has_operation(size_t cache, size_t operation)
{
	enum { L1I = 1, ITLB = 4, BRANCH = 5, LOAD = 0, STORE = 1 };

	return cache == ITLB || cache == BRANCH ? operation == LOAD
						: cache != L1I || operation != STORE;
}

static void set_cache_event(struct attr *attr, size_t cache, size_t operation, size_t result)
{
	attr->type = EVENT_HW_CACHE;
	attr->config = cache | operation << 8 | result << 16;
}

bool generic_cache_event_at(unsigned index, struct attr *attr)
{
	*attr = (struct attr){0};
	for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
		for (size_t operation = 0; operation < COUNT_OF(cache_operations); operation++) {
			if (!cache_has_operation(cache, operation))
				continue;
			if (index < COUNT_OF(cache_results)) {
				set_cache_event(attr, cache, operation, index);
				return true;
			}
			index -= COUNT_OF(cache_results);
		}
	}
	return false;
}

/* Passes the longest word of any of the lists that ends a part of the name. */
static bool scan_spelling(const char **at, const char *const *lists, size_t count, size_t *index)
{
	size_t longest = 0;
	struct bytes word;

	for (size_t i = 0; i < count; i++) {
		for (const char *list = lists[i]; scan_item(&list, " ", &word);) {
			if (word.size > longest &&
			    strncasecmp(*at, (const char *)word.data, word.size) == 0 &&
			    (!(*at)[word.size] || (*at)[word.size] == '-')) {
				longest = word.size;
				*index = i;
			}
		}
	}
	*at += longest;
	return longest;
}

/* CACHE[-OPERATION][-RESULT], where the last two may change places. */
static bool find_cache_event(const char *at, struct attr *attr)
{
	static const char *const cache_words[COUNT_OF(caches)] = {
		"L1-dcache l1-d l1d L1-data",
		"L1-icache l1-i l1i L1-instruction",
		"LLC L2",
		"dTLB d-tlb Data-TLB",
		"iTLB i-tlb Instruction-TLB",
		"branch bpu btb bpc",
		"node",
	};
	static const char *const operation_words[COUNT_OF(cache_operations)] = {
		"load loads read",
		"store stores write",
		"prefetch prefetches speculative-read speculative-load",
	};
	static const char *const result_words[COUNT_OF(cache_results)] = {
		"refs Reference ops access",
		"misses miss",
	};
	size_t cache = 0, operation = 0, result = 0;
	bool has_operation = false, has_result = false;

	if (!scan_spelling(&at, cache_words, COUNT_OF(cache_words), &cache))
		return false;
	while (scan_char(&at, '-')) {
		if (!has_operation &&
		    scan_spelling(&at, operation_words, COUNT_OF(operation_words), &operation))
			has_operation = true;
		else if (!has_result &&
			 scan_spelling(&at, result_words, COUNT_OF(result_words), &result))
			has_result = true;
		else
			return false;
	}
	if (!cache_has_operation(cache, operation))
		return false;
	set_cache_event(attr, cache, operation, result);
	return true;
}

bool generic_find(const char *name, struct attr *attr)
{
	for (u32 type = EVENT_HARDWARE; type <= EVENT_SOFTWARE; type++) {
		struct attr each = {.type = type};

		for (const struct generic_name *event; (event = generic_event(&each));
		     each.config++) {
			if (strcmp(name, event->name) == 0 ||
			    (event->alias && strcmp(name, event->alias) == 0)) {
				attr->type = type;
				attr->config = each.config;
				return true;
			}
		}
	}
	return find_cache_event(name, attr);
}
