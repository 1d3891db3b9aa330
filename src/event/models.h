/* The processors whose events we have names for, whatever this machine is. */
#pragma once

#include "base/types.h"

enum cpu_vendor { VENDOR_INTEL, VENDOR_AMD, VENDOR_ARM, VENDOR_POWER };

struct cpu_model {
	const char *name; /* libpfm4's */
	const char *description;
	enum cpu_vendor vendor;
	u16 family;	     /* x86: the family; Arm: the implementer */
	const char *numbers; /* x86: the models; Arm: the parts; POWER: the versions */
	u8 first_stepping;
};

/* Ended by one without a name. */
extern const struct cpu_model cpu_models[];

/* From the CPU id as perf records it. Both give NULL for a processor that we do not know. */
const struct cpu_model *cpu_model_of_id(const char *text);
const struct cpu_model *cpu_model_named(const char *name);
