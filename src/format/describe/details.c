#include "format/describe/details.h"

enum {
	CACHE_VERSION = 1,
	MEMORY_VERSION = 1,
	SCHEDSTAT_WITH_NAMES = 17,
	/* A section in a pipe may end in fewer bytes than this that mean nothing. */
	PIPE_PADDING = 8,
};

/* Offsets and sizes in the kernel's struct bpf_prog_info. */
enum {
	BPF_ID = 4,
	BPF_TAG = 8,
	BPF_NAME = 64,
	BPF_FUNCTION_COUNT = 104,
	BPF_ADDRESSES = 112,
	BPF_SIZES = 120,
	BPF_TAG_COUNT = 180,
	BPF_TAGS = 184,
	BPF_TAG_SIZE = 8,
	BPF_NAME_SIZE = 16,
};

struct entries entries_begin(struct cursor *section)
{
	return (struct entries){section, cursor_u32(section)};
}

/* The cursor at the next entry; NULL if there is none. */
static struct cursor *take(struct entries *entries)
{
	if (!entries->left || entries->cursor->overrun)
		return NULL;
	entries->left--;
	return entries->cursor;
}

bool string_next(struct entries *entries, struct bytes *string)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	*string = section_string(cursor);
	return !cursor->overrun;
}

bool pair_next(struct entries *entries, struct bytes *key, struct bytes *value)
{
	if (!string_next(entries, key))
		return false;
	*value = section_string(entries->cursor);
	return !entries->cursor->overrun;
}

/* Steps over a list whose entries are `width` strings, and returns a cursor at its start. */
static struct cursor skip_strings(struct cursor *cursor, unsigned width)
{
	struct cursor start = *cursor;

	for (size_t left = width * section_count(cursor, SECTION_STRING_SIZE); left; left--)
		section_string(cursor);
	return start;
}

bool pmu_mapping_next(struct entries *entries, struct pmu_mapping *mapping)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	mapping->type = cursor_u32(cursor);
	mapping->name = section_string(cursor);
	return !cursor->overrun;
}

struct bytes pmu_name(const struct recording *recording, u32 type)
{
	struct cursor section = section_cursor(recording, FEATURE_PMU_MAPPINGS);
	struct entries mappings = entries_begin(&section);
	struct pmu_mapping mapping;

	while (pmu_mapping_next(&mappings, &mapping))
		if (mapping.type == type)
			return mapping.name;
	return bytes_of("");
}

bool pmu_capabilities_next(struct entries *entries, struct pmu_capabilities *pmu)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	pmu->pairs = skip_strings(cursor, 2);
	pmu->name = section_string(cursor);
	return !cursor->overrun;
}

/* The section grew twice: by the processors' places in Linux 4.4, and by dies in 5.3. */
void cpu_topology_decode(struct cpu_topology *topology, struct cursor *section, u32 cpus_available)
{
	*topology = (struct cpu_topology){0};
	topology->sockets = skip_strings(section, 1);
	topology->threads = skip_strings(section, 1);
	topology->dies = cursor_over((struct bytes){0}, section->big_endian);
	if (cursor_left(section) < PIPE_PADDING || !cpus_available)
		return;
	topology->core_and_socket_ids = cursor_bytes(section, (u64)cpus_available * 8);
	topology->cpu_count = topology->core_and_socket_ids.size / 8;
	if (cursor_left(section) < PIPE_PADDING)
		return;
	topology->dies = skip_strings(section, 1);
	topology->die_ids = cursor_bytes(section, (u64)cpus_available * 4);
}

/* What lies `offset` bytes into `bytes`. */
static struct cursor cursor_at(struct bytes bytes, u64 offset, bool big_endian)
{
	struct cursor cursor = cursor_over(bytes, big_endian);

	cursor_skip(&cursor, offset);
	return cursor;
}

static u64 number_at(struct bytes bytes, u64 offset, size_t size, bool big_endian)
{
	struct cursor cursor = cursor_at(bytes, offset, big_endian);

	return cursor_sized(&cursor, size);
}

struct cpu_place cpu_topology_place(const struct cpu_topology *topology, size_t cpu)
{
	bool big_endian = topology->sockets.big_endian;

	return (struct cpu_place){
		.socket = (s32)number_at(topology->core_and_socket_ids, cpu * 8 + 4, 4, big_endian),
		.die = (s32)number_at(topology->die_ids, cpu * 4, 4, big_endian),
		.core = (s32)number_at(topology->core_and_socket_ids, cpu * 8, 4, big_endian),
	};
}

bool numa_node_next(struct entries *entries, struct numa_node *node)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	node->number = cursor_u32(cursor);
	node->total_kib = cursor_u64(cursor);
	node->free_kib = cursor_u64(cursor);
	node->cpus = section_string(cursor);
	return !cursor->overrun;
}

/* A decimal number; returns the character that ends it, or 0 at the end of the text. */
static u8 read_decimal(struct cursor *text, u32 *number)
{
	u8 character;

	for (*number = 0; (character = cursor_u8(text)) >= '0' && character <= '9';)
		*number = *number * 10 + (character - '0');
	return character;
}

/* For a list such as "0-3,8". */
static bool cpu_list_holds(struct bytes list, u32 cpu)
{
	for (struct cursor text = cursor_over(list, false); cursor_left(&text);) {
		u32 first, last;

		if (read_decimal(&text, &first) == '-')
			read_decimal(&text, &last);
		else
			last = first;
		if (first <= cpu && cpu <= last)
			return true;
	}
	return false;
}

u32 numa_node_of(const struct recording *recording, u32 cpu)
{
	struct cursor section = section_cursor(recording, FEATURE_NUMA_TOPOLOGY);
	struct entries nodes = entries_begin(&section);
	struct numa_node node;

	while (numa_node_next(&nodes, &node))
		if (cpu_list_holds(node.cpus, cpu))
			return node.number;
	return 0;
}

struct entries cpu_caches_begin(struct cursor *section)
{
	if (cursor_u32(section) != CACHE_VERSION)
		return (struct entries){section, 0};
	return entries_begin(section);
}

bool cpu_cache_next(struct entries *entries, struct cpu_cache *cache)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	cache->level = cursor_u32(cursor);
	cursor_skip(cursor, 12); /* line size, sets and ways */
	cache->type = section_string(cursor);
	cache->size = section_string(cursor);
	cache->cpus = section_string(cursor);
	return !cursor->overrun;
}

struct entries memory_nodes_begin(struct cursor *section, u64 *block_size)
{
	bool known = cursor_u64(section) == MEMORY_VERSION;

	*block_size = known ? cursor_u64(section) : 0;
	return (struct entries){section, known ? cursor_u64(section) : 0};
}

bool memory_node_next(struct entries *entries, struct memory_node *node)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	node->number = cursor_u64(cursor);
	cursor_skip(cursor, 8); /* the length, which the bitmap repeats */
	node->block_count = cursor_u64(cursor);

	u64 words = node->block_count / 64 + (node->block_count % 64 != 0);

	node->bitmap = cursor_over(cursor_bytes(cursor, words * 8), cursor->big_endian);
	return !cursor->overrun;
}

bool memory_node_has_block(const struct memory_node *node, u64 block, unsigned word_size)
{
	struct cursor bitmap = node->bitmap;
	size_t size = word_size == 4 ? 4 : 8;

	cursor_skip(&bitmap, block / (8 * size) * size);
	return cursor_sized(&bitmap, size) & BIT(block % (8 * size));
}

struct compression_facts compression_decode(struct cursor *section)
{
	struct compression_facts compression;

	cursor_skip(section, 4); /* the version */
	compression.zstd = cursor_u32(section) == COMPRESSION_ZSTD;
	compression.level = cursor_u32(section);
	compression.ratio = cursor_u32(section);
	return compression;
}

struct scheduler_domains scheduler_domains_decode(struct cursor *section)
{
	struct scheduler_domains domains;

	domains.version = cursor_u32(section);
	domains.most_domains = cursor_u32(section);
	return domains;
}

bool scheduler_cpu_next(struct cursor *section, u32 *cpu, struct entries *domains)
{
	if (cursor_left(section) < PIPE_PADDING)
		return false;
	*cpu = cursor_u32(section);
	*domains = entries_begin(section);
	return true;
}

bool scheduler_domain_next(struct entries *entries, u32 version, struct scheduler_domain *domain)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	domain->number = cursor_u32(cursor);
	domain->name = version >= SCHEDSTAT_WITH_NAMES ? section_string(cursor) : bytes_of("");
	domain->cpu_mask = section_string(cursor);
	domain->cpus = section_string(cursor);
	return !cursor->overrun;
}

/* perf has turned the pointers of `info` into offsets in `data`. */
static void decode_bpf_program(struct bpf_program *program, struct bytes info, struct bytes data,
			       bool big_endian)
{
	struct cursor name = cursor_at(info, BPF_NAME, big_endian);
	struct cursor tag = cursor_at(info, BPF_TAG, big_endian);
	u64 count = number_at(info, BPF_FUNCTION_COUNT, 4, big_endian);
	u64 tags = number_at(info, BPF_TAG_COUNT, 4, big_endian)
			   ? number_at(info, BPF_TAGS, 8, big_endian)
			   : data.size;

	program->id = (u32)number_at(info, BPF_ID, 4, big_endian);
	program->name = cursor_padded_text(&name, BPF_NAME_SIZE);
	program->tag = cursor_bytes(&tag, BPF_TAG_SIZE);
	program->addresses =
		cursor_at(data, number_at(info, BPF_ADDRESSES, 8, big_endian), big_endian);
	program->sizes = cursor_at(data, number_at(info, BPF_SIZES, 8, big_endian), big_endian);
	program->tags = cursor_at(data, tags, big_endian);
	program->function_count = cursor_count(&program->addresses, count, 8);
}

bool bpf_program_next(struct entries *entries, struct bpf_program *program)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	u32 info_size = cursor_u32(cursor);
	u32 data_size = cursor_u32(cursor);

	cursor_skip(cursor, 8); /* which arrays are there */
	struct bytes info = cursor_bytes(cursor, info_size);

	decode_bpf_program(program, info, cursor_bytes(cursor, data_size), cursor->big_endian);
	return !cursor->overrun;
}

struct bpf_function bpf_function_next(struct bpf_program *program)
{
	struct bytes tag = cursor_bytes(&program->tags, BPF_TAG_SIZE);

	return (struct bpf_function){
		.address = cursor_u64(&program->addresses),
		.size = cursor_u32(&program->sizes),
		.tag = tag.size ? tag : program->tag,
	};
}

bool btf_next(struct entries *entries, u32 *id)
{
	struct cursor *cursor = take(entries);

	if (!cursor)
		return false;
	*id = cursor_u32(cursor);
	cursor_skip(cursor, cursor_u32(cursor));
	return !cursor->overrun;
}
