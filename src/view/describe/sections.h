/* The lines of `--header` for the sections that describe the hardware and the kernel. */
#pragma once

#include "format/describe/details.h"
#include "view/describe/words.h"

/* Damage shows in `section` afterwards. */
typedef void section_printer(struct text *text, const struct recording *recording,
			     struct cursor *section);

section_printer print_cpu_topology, print_hybrid_topology, print_numa_topology;
section_printer print_caches, print_cache_line_size, print_memory_topology;
section_printer print_pmu_mappings, print_cpu_pmu_capabilities, print_pmu_capabilities;
section_printer print_scheduler_domains, print_bpf_programs, print_btf;

/* `label`, then the escaped `value` and a newline. */
void text_line(struct text *text, const char *label, struct bytes value);
