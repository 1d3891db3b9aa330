/* What the tests record: only commands that they start themselves. */
#pragma once

#include "support/run.h"

/* User space alone needs no privilege. */
#define RECORD "$ANYPERF record -e cpu-clock:u -c 1000000 "

/* It spends its argument's milliseconds of processor time in WORK, which `outer` calls. */
extern const char spinner[];
/* It writes a JIT map and prints its path. With an argument, the map is a link to that file. */
extern const char jit_source[];

/* Skips the test if nothing can be recorded. Builds ./app, whose WORK is `first_work`. */
void prepare(void);
/* How often perf.data shows the symbol; `status` is what reading it must end with. */
size_t samples_in(const char *symbol, int status);
