/*
 * The feature sections that are only ever shown, decoded in place. Each function reads from a
 * cursor over the section (see section_cursor()), whose `overrun` tells of damage afterwards.
 * Text is borrowed from the section and not escaped.
 */
#pragma once

#include "format/describe/section.h"

/* A list in a section. The _next() functions give false at its end, and at damage. */
struct entries {
	struct cursor *cursor;
	u64 left;
};

/* For a list that begins with a 32-bit count, as all do that have no function of their own. */
struct entries entries_begin(struct cursor *section);

bool string_next(struct entries *entries, struct bytes *string);
/* A hybrid PMU with its processors, or a capability with its value. */
bool pair_next(struct entries *entries, struct bytes *key, struct bytes *value);

struct pmu_mapping {
	u32 type;
	struct bytes name;
};

bool pmu_mapping_next(struct entries *entries, struct pmu_mapping *mapping);
/* The recording machine's name for a type of event; empty if it is not recorded. */
struct bytes pmu_name(const struct recording *recording, u32 type);

struct pmu_capabilities {
	struct bytes name;
	struct cursor pairs; /* laid out as the CPU_PMU_CAPS section */
};

bool pmu_capabilities_next(struct entries *entries, struct pmu_capabilities *pmu);

struct cpu_topology {
	struct cursor sockets, dies, threads; /* lists of strings, each a set of processors */
	size_t cpu_count;		      /* 0 before Linux 4.4 */
	struct bytes core_and_socket_ids;
	struct bytes die_ids; /* empty if the machine has no dies */
};

struct cpu_place {
	s32 socket, die, core;
};

void cpu_topology_decode(struct cpu_topology *topology, struct cursor *section, u32 cpus_available);
/* `cpu` must be below the topology's count. */
struct cpu_place cpu_topology_place(const struct cpu_topology *topology, size_t cpu);

struct numa_node {
	u32 number;
	u64 total_kib, free_kib;
	struct bytes cpus;
};

bool numa_node_next(struct entries *entries, struct numa_node *node);

/* The node that a processor belongs to; 0 on a machine without NUMA. */
u32 numa_node_of(const struct recording *recording, u32 cpu);

struct cpu_cache {
	u32 level;
	struct bytes type, size, cpus;
};

struct entries cpu_caches_begin(struct cursor *section);
bool cpu_cache_next(struct entries *entries, struct cpu_cache *cache);

struct memory_node {
	u64 number;
	u64 block_count;      /* the length of the bitmap */
	struct cursor bitmap; /* made of the recorder's longs */
};

struct entries memory_nodes_begin(struct cursor *section, u64 *block_size);
bool memory_node_next(struct entries *entries, struct memory_node *node);
bool memory_node_has_block(const struct memory_node *node, u64 block, unsigned word_size);

struct compression_facts {
	bool zstd;
	u32 level, ratio;
};

struct compression_facts compression_decode(struct cursor *section);

struct scheduler_domains {
	u32 version; /* of /proc/schedstat */
	u32 most_domains;
};

struct scheduler_domain {
	u32 number;
	struct bytes name, cpu_mask, cpus;
};

struct scheduler_domains scheduler_domains_decode(struct cursor *section);
/* The next processor and the list of its domains, which must be read to its end. */
bool scheduler_cpu_next(struct cursor *section, u32 *cpu, struct entries *domains);
bool scheduler_domain_next(struct entries *entries, u32 version, struct scheduler_domain *domain);

struct bpf_program {
	u32 id;
	struct bytes name, tag;
	size_t function_count;
	struct cursor addresses, sizes, tags;
};

struct bpf_function {
	u64 address;
	u32 size;
	struct bytes tag;
};

bool bpf_program_next(struct entries *entries, struct bpf_program *program);
/* Call it `function_count` times. */
struct bpf_function bpf_function_next(struct bpf_program *program);
bool btf_next(struct entries *entries, u32 *id);
