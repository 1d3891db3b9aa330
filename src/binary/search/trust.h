/*
 * No name is better than a wrong name. Every source of names that lies outside the recording is
 * judged here before it may name anything. docs/symbols.md states the rule.
 */
#pragma once

#include "binary/state.h"

/* How a file came to be considered. */
enum origin {
	GIVEN_BY_USER,	   /* through --symfs, --kallsyms or --vmlinux */
	FOUND_BY_BUILD_ID, /* in a cache or a usual place, where only that vouches for it */
	ON_THIS_MACHINE,   /* at the recorded path, or as the running kernel shows it */
};

enum verdict trust_elf_file(struct search *search, const struct candidate *candidate,
			    enum origin origin);
/* Whether recorded process ids can mean anything here. */
bool trust_may_be_this_machine(const struct search *search);
enum verdict trust_running_vdso(struct search *search, const struct elf_file *vdso);
/* Whether /proc/kallsyms is worth reading. */
enum verdict trust_running_kernel(struct search *search);
/* `shift` takes a recorded address to the list's. */
enum verdict trust_kallsyms(struct search *search, const struct kallsyms *kallsyms,
			    enum origin origin, u64 *shift);
/* For the module that is searched for, in a list that is trusted for the kernel. */
enum verdict trust_module_in_kallsyms(struct search *search, const struct kallsyms *kallsyms,
				      enum origin origin, u64 shift);
/* For the one in this machine's /tmp. */
enum verdict trust_jit_map(struct search *search, const struct stat *status);

struct dump_evidence {
	u64 first_time;		 /* on the monotonic clock; 0 if not known */
	bool is_timed;		 /* that is the samples' clock too */
	bool began_with_mapping; /* it has the recorded pid, and began when it was mapped */
	bool is_beside;		 /* the recording, and not at its recorded path */
};

enum verdict trust_jitdump(struct search *search, const struct candidate *file,
			   struct dump_evidence evidence);
/* Whether the process that has `pid` now had it during the recording. */
bool trust_living_process(struct search *search, u64 pid);
