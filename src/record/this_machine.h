/* What the machine that we run on says of itself, to be held against a recording. */
#pragma once

#include <sys/utsname.h>

#include "base/file.h"
#include "format/build_id.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

struct this_machine {
	struct utsname names;
	struct build_id kernel_build_id; /* none if it cannot be read */
	/* Nanoseconds since 1970: now, at boot, and when the monotonic clock would have read 0. */
	u64 now, boot_time, clock_origin;
};

struct loaded_module {
	char name[128]; /* "[name]" */
	u64 address, size;
};

void this_machine_describe(struct this_machine *machine);
/* The list of the loaded modules, which lives in `room`; NULL if it cannot be read. */
char *this_machine_modules(struct text *room);
/* Takes the list's next module whose address the kernel shows. */
bool loaded_module_next(char **list, struct loaded_module *module);
/* Of the loaded module "[name]"; none if it cannot be read. */
struct build_id this_machine_module_build_id(const char *module);
/* Where it is loaded; 0 if that cannot be read. */
u64 this_machine_module_address(const char *name);
/* When a living process began, in nanoseconds since boot; otherwise 0. */
u64 this_machine_process_start(u64 pid);
/* What a living process takes its pid to be; otherwise 0. */
u64 this_machine_inner_pid(u64 pid);
/* The vdso of our own process. Empty if there is none. */
struct bytes this_machine_vdso(void);
