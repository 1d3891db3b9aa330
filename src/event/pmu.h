/* This machine's PMUs, as sysfs describes them. $SYSFS_PATH stands in for /sys, as in perf. */
#pragma once

#include "event/attr.h"
#include "event/pseudo_file.h"

struct pmu {
	const char *name, *path;
	u32 type;
	bool is_core;
	const char *cpus; /* NULL if it counts on all */
};

struct pmus {
	struct pmu *items;
	size_t count;
	bool hybrid; /* there are several kinds of core */
};

/* An event that a PMU has a name for. */
struct pmu_alias {
	const char *terms; /* NULL if there is no such event */
	const char *unit;  /* may be NULL */
	double scale;	   /* 0: none */
};

MUST_CHECK struct error *pmus_read(struct arena *arena, struct pmus *pmus);
/* "imc" and "uncore_imc" both stand for uncore_imc_0, uncore_imc_1 and so on. */
bool pmu_matches(const struct pmu *pmu, const char *pattern);

MUST_CHECK struct error *pmu_alias_names(struct arena *arena, const struct pmu *pmu,
					 struct folder_names *names);
/* In any letter case. */
MUST_CHECK struct error *pmu_find_alias(struct arena *arena, const struct pmu *pmu,
					const char *name, struct pmu_alias *alias);

/* The member that "config", "config1" and so on name; otherwise NULL. */
u64 *attr_config_named(struct attr *attr, struct bytes name);
/* Spreads the value of a term over the bits of a format such as "config:0-7,32-35". */
MUST_CHECK struct error *pmu_format_apply(const char *format, u64 value, struct attr *attr);
