/* Made-up machines: sysfs and tracefs trees in the test's folder. */
#pragma once

#include "support/run.h"

/* One kind of core, two memory controllers, an energy meter and four tracepoints. */
void make_machine(void);
/* The same with two kinds of core: cpu_atom (type 10) and cpu_core (type 4). */
void make_hybrid_machine(void);

#define ANYPERF_ON_MACHINE(...)                                            \
	run_command((struct command){STRINGS(anyperf_path(), __VA_ARGS__), \
				     STRINGS("SYSFS_PATH=sys", "TRACEFS_PATH=tracing")})
