/* The events that the kernel defines for every machine: hardware, software and cache events. */
#pragma once

#include "event/attr.h"

enum hardware_event {
	HARDWARE_CYCLES,
	HARDWARE_INSTRUCTIONS,
	HARDWARE_CACHE_REFERENCES,
	HARDWARE_CACHE_MISSES,
	HARDWARE_BRANCHES,
	HARDWARE_BRANCH_MISSES,
	HARDWARE_BUS_CYCLES,
	HARDWARE_STALLED_FRONTEND,
	HARDWARE_STALLED_BACKEND,
};

enum software_event { SOFTWARE_CPU_CLOCK, SOFTWARE_TASK_CLOCK, SOFTWARE_DUMMY = 9 };

struct generic_name {
	const char *name;     /* as the user types it */
	const char *constant; /* in the kernel's header */
	const char *alias;    /* may be NULL */
};

struct cache_event {
	const struct generic_name *cache, *operation, *result;
	const char *accesses; /* the operation in the plural */
	bool misses;
};

/* On a hybrid machine, the type of the PMU that counts a generic event; otherwise 0. */
u32 generic_pmu(const struct attr *attr);
/* The config without the PMU's type. */
u64 generic_config(const struct attr *attr);

/* Its counts are nanoseconds. */
static inline bool generic_is_clock(const struct attr *attr)
{
	return attr->type == EVENT_SOFTWARE &&
	       (attr->config == SOFTWARE_CPU_CLOCK || attr->config == SOFTWARE_TASK_CLOCK);
}

/* NULL for anything but a known hardware or software event. */
const struct generic_name *generic_event(const struct attr *attr);
/* False for anything but a known cache event. */
bool generic_cache_event(const struct attr *attr, struct cache_event *result);
/* Counts through the cache events that make sense, and gives false after the last. */
bool generic_cache_event_at(unsigned index, struct attr *attr);
/* Sets the type and config, if `name` is one of perf's spellings of a generic event. */
bool generic_find(const char *name, struct attr *attr);
/* NULL for a type that the kernel gave to a PMU at run time. */
const struct generic_name *generic_type(u32 type);
