/* Whether a recording was made on this machine, and when: the facts that trust.c judges by. */
#pragma once

#include "binary/state.h"

/* The recorder ends the kernel's mapping at _etext, at _edata, or somewhere past the kernel. */
enum layout { LAYOUT_DIFFERS, LAYOUT_UNKNOWN, LAYOUT_FITS, LAYOUT_EQUAL };

bool is_same_inode(const struct identity *mapped, const struct candidate *candidate);
enum layout compare_layout(const struct kernel_mapping *mapping, const struct kallsyms *kallsyms,
			   u64 *shift);
bool has_a_recorded_inode(const struct search *search);
bool rules_out_this_machine(const struct search *search);
bool is_same_machine(const struct search *search);
u64 time_in_this_boot(const struct search *search, u64 sample_time);
struct period recording_period(const struct search *search);
bool is_same_boot(const struct search *search);
bool is_same_kernel(const struct search *search);
