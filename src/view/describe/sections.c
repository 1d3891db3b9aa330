#include "view/describe/sections.h"

void text_line(struct text *text, const char *label, struct bytes value)
{
	text_put(text, label);
	text_escaped(text, value);
	text_char(text, '\n');
}

static void print_siblings(struct text *text, const char *label, struct cursor list)
{
	struct entries siblings = entries_begin(&list);
	struct bytes cpus;

	while (string_next(&siblings, &cpus))
		text_line(text, label, cpus);
}

void print_cpu_topology(struct text *text, const struct recording *recording,
			struct cursor *section)
{
	struct cpu_topology topology;

	cpu_topology_decode(&topology, section, recording->host.cpus_available);
	print_siblings(text, "# sibling sockets : ", topology.sockets);
	print_siblings(text, "# sibling dies    : ", topology.dies);
	print_siblings(text, "# sibling threads : ", topology.threads);
	if (!topology.cpu_count)
		text_put(text, "# Core ID and Socket ID information is not available\n");
	for (size_t cpu = 0; cpu < topology.cpu_count; cpu++) {
		struct cpu_place place = cpu_topology_place(&topology, cpu);

		text_printf(text, "# CPU %zu: Core ID %" PRId32, cpu, place.core);
		if (topology.die_ids.size)
			text_printf(text, ", Die ID %" PRId32, place.die);
		text_printf(text, ", Socket ID %" PRId32 "\n", place.socket);
	}
}

void print_hybrid_topology(struct text *text, UNUSED const struct recording *recording,
			   struct cursor *section)
{
	struct entries pmus = entries_begin(section);
	struct bytes name, cpus;

	text_put(text, "# hybrid cpu system:\n");
	while (pair_next(&pmus, &name, &cpus)) {
		text_put(text, "# ");
		text_escaped(text, name);
		text_line(text, " cpu list : ", cpus);
	}
}

void print_numa_topology(struct text *text, UNUSED const struct recording *recording,
			 struct cursor *section)
{
	struct entries nodes = entries_begin(section);
	struct numa_node node;

	while (numa_node_next(&nodes, &node)) {
		text_printf(text,
			    "# node%" PRIu32 " meminfo  : total = %" PRIu64 " kB, free = %" PRIu64
			    " kB\n# node%" PRIu32,
			    node.number, node.total_kib, node.free_kib, node.number);
		text_line(text, " cpu list : ", node.cpus);
	}
}

void print_caches(struct text *text, UNUSED const struct recording *recording,
		  struct cursor *section)
{
	struct entries caches = cpu_caches_begin(section);
	struct cpu_cache cache;

	text_put(text, "# CPU cache info:\n");
	while (cpu_cache_next(&caches, &cache)) {
		text_printf(text, "#  L%" PRIu32 " ", cache.level);
		text_field(text, cache.type, -15);
		text_char(text, ' ');
		text_field(text, cache.size, 8);
		text_put(text, " [");
		text_escaped(text, cache.cpus);
		text_put(text, "]\n");
	}
}

void print_cache_line_size(struct text *text, UNUSED const struct recording *recording,
			   struct cursor *section)
{
	text_printf(text, "# cacheline size: %" PRIu32 "\n", cursor_u32(section));
}

static void print_memory_size(struct text *text, const struct memory_node *node, u64 block_size,
			      unsigned word_size)
{
	const char *unit = "BKMG";
	u64 size = 0;

	for (u64 block = 0; block < node->block_count; block++)
		if (memory_node_has_block(node, block, word_size))
			size = add_saturating(size, block_size);
	for (; size >= KIB(2) && unit[1]; unit++)
		size /= KIB(1);
	text_printf(text, "[%" PRIu64 "%c]", size, *unit);
}

static void print_memory_blocks(struct text *text, const struct memory_node *node,
				unsigned word_size)
{
	const char *comma = "";

	for (u64 block = 0; block < node->block_count; block++) {
		u64 first = block;

		while (block < node->block_count && memory_node_has_block(node, block, word_size))
			block++;
		if (block == first)
			continue;
		text_printf(text, "%s%" PRIu64, comma, first);
		if (block - 1 > first)
			text_printf(text, "-%" PRIu64, block - 1);
		comma = ",";
	}
}

void print_memory_topology(struct text *text, const struct recording *recording,
			   struct cursor *section)
{
	u64 block_size;
	struct entries nodes = memory_nodes_begin(section, &block_size);
	struct memory_node node;

	text_printf(text, "# memory nodes (nr %" PRIu64 ", block size 0x%" PRIx64 "):\n",
		    nodes.left, block_size);
	while (memory_node_next(&nodes, &node)) {
		text_printf(text, "#  %3" PRIu64 " ", node.number);
		print_memory_size(text, &node, block_size, recording->word_size);
		text_put(text, ": ");
		print_memory_blocks(text, &node, recording->word_size);
		text_char(text, '\n');
	}
}

void print_pmu_mappings(struct text *text, UNUSED const struct recording *recording,
			struct cursor *section)
{
	struct entries mappings = entries_begin(section);
	struct pmu_mapping mapping;

	text_put(text, mappings.left ? "# pmu mappings: " : "# pmu mappings: not available");
	while (pmu_mapping_next(&mappings, &mapping)) {
		text_escaped(text, mapping.name);
		text_printf(text, " = %" PRIu32 "%s", mapping.type, mappings.left ? ", " : "");
	}
	text_char(text, '\n');
}

static void print_capabilities(struct text *text, struct bytes pmu, struct cursor *list)
{
	struct entries capabilities = entries_begin(list);
	struct bytes name, value;

	text_put(text, "# ");
	text_escaped(text, pmu);
	text_printf(text, " pmu capabilities: %s", capabilities.left ? "" : "not available");
	while (pair_next(&capabilities, &name, &value)) {
		text_escaped(text, name);
		text_char(text, '=');
		text_escaped(text, value);
		text_put(text, capabilities.left ? ", " : "");
	}
	text_char(text, '\n');
}

void print_cpu_pmu_capabilities(struct text *text, UNUSED const struct recording *recording,
				struct cursor *section)
{
	print_capabilities(text, bytes_of("cpu"), section);
}

void print_pmu_capabilities(struct text *text, UNUSED const struct recording *recording,
			    struct cursor *section)
{
	struct entries pmus = entries_begin(section);
	struct pmu_capabilities pmu;

	while (pmu_capabilities_next(&pmus, &pmu))
		print_capabilities(text, pmu.name, &pmu.pairs);
}

static void print_scheduler_domain(struct text *text, const struct scheduler_domain *domain)
{
	text_printf(text, "# Domain\t\t: %" PRIu32 "\n", domain->number);
	if (domain->name.size)
		text_line(text, "# Domain name      : ", domain->name);
	text_line(text, "# Domain cpu map   : ", domain->cpu_mask);
	text_line(text, "# Domain cpu list  : ", domain->cpus);
}

void print_scheduler_domains(struct text *text, UNUSED const struct recording *recording,
			     struct cursor *section)
{
	struct scheduler_domains all = scheduler_domains_decode(section);
	struct scheduler_domain domain;
	struct entries domains;
	u32 cpu;

	text_printf(text, "# schedstat version\t: %" PRIu32 "\n", all.version);
	text_printf(text, "# Maximum sched domains\t: %" PRIu32 "\n", all.most_domains);
	while (scheduler_cpu_next(section, &cpu, &domains)) {
		text_printf(text, "# cpu\t\t: %" PRIu32 "\n# nr_domains\t: %" PRIu64 "\n", cpu,
			    domains.left);
		while (scheduler_domain_next(&domains, all.version, &domain))
			print_scheduler_domain(text, &domain);
	}
}

/* `name` is the kernel's short one, which only a program's first function has. */
static void print_bpf_function(struct text *text, struct bpf_function function, struct bytes name)
{
	text_put(text, "bpf_prog_");
	text_hex_bytes(text, function.tag);
	text_put(text, name.size ? "_" : "");
	text_escaped(text, name);
	text_printf(text, " addr 0x%" PRIx64 " size %" PRIu32 "\n", function.address,
		    function.size);
}

void print_bpf_programs(struct text *text, UNUSED const struct recording *recording,
			struct cursor *section)
{
	struct entries programs = entries_begin(section);
	struct bpf_program program;

	if (!programs.left)
		text_put(text, "# bpf_prog_info empty\n");
	while (bpf_program_next(&programs, &program)) {
		bool single = program.function_count == 1;

		text_printf(text, "# bpf_prog_info %" PRIu32 ":%c", program.id,
			    single ? ' ' : '\n');
		for (size_t i = 0; i < program.function_count; i++) {
			if (!single)
				text_printf(text, "# \tsub_prog %zu: ", i);
			print_bpf_function(text, bpf_function_next(&program),
					   i ? bytes_of("") : program.name);
		}
	}
}

void print_btf(struct text *text, UNUSED const struct recording *recording, struct cursor *section)
{
	struct entries entries = entries_begin(section);
	u32 id;

	if (!entries.left)
		text_put(text, "# btf info empty\n");
	while (btf_next(&entries, &id))
		text_printf(text, "# btf info of id %" PRIu32 "\n", id);
}
