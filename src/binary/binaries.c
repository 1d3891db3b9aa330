/* Tells from a recording's mappings which binaries it used, and keeps their build ids. */
#include <stdio.h>

#include "binary/state.h"

/* In the protection of a mapping, simpleperf's mark for code that it has symbols of by address. */
enum { SIMPLEPERF_JIT_CODE = 0x4000 };

struct listed_build_id {
	struct build_id id;
	bool conflicting; /* the path stood for several files, as it can in containers */
};

static struct bytes base_name(struct bytes path)
{
	const u8 *slash = path.size ? memrchr(path.data, '/', path.size) : NULL;

	if (!slash || slash + 1 == path.data + path.size)
		return path;
	return (struct bytes){slash + 1, (size_t)(path.data + path.size - slash - 1)};
}

/* The length of "name" in "name.ko" or "name.ko.xz"; 0 if it is no such file. */
static size_t module_stem(struct bytes file)
{
	const u8 *suffix = file.size ? memmem(file.data, file.size, ".ko", 3) : NULL;

	return suffix ? (size_t)(suffix - file.data) : 0;
}

static bool is_kernel_path(struct bytes path)
{
	return bytes_start_with(path, "[kernel.") || bytes_equal(path, bytes_of("/proc/kcore")) ||
	       bytes_start_with(base_name(path), "vmlinux");
}

/* "[snd_hda]" for "/lib/modules/snd-hda.ko.xz", as kallsyms spells it. */
static const struct name *module_name(struct names *names, struct bytes path)
{
	struct bytes file = base_name(path);
	char name[256];

	if (!module_stem(file) || module_stem(file) + sizeof("[]") > sizeof(name))
		return names_intern(names, file);
	snprintf(name, sizeof(name), "[%.*s]", (int)module_stem(file), (const char *)file.data);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return names_intern(names, bytes_of(name));
}

static const struct name *short_name_of(struct names *names, const struct identity *identity)
{
	struct bytes path = name_bytes(identity->path);
	char name[32];

	if (identity->kind == BINARY_MODULE)
		return module_name(names, path);
	if (identity->kind != BINARY_JIT || !bytes_start_with(path, JIT_MAP_PREFIX))
		return names_intern(names, base_name(path));
	snprintf(name, sizeof(name), "[JIT] tid %ld",
		 strtol(identity->path->raw + strlen(JIT_MAP_PREFIX), NULL, 10));
	return names_intern(names, bytes_of(name));
}

/* The members after the path, which have no padding between them. */
static struct bytes identity_bytes(const struct identity *identity)
{
	return (struct bytes){(const u8 *)&identity->start,
			      sizeof(*identity) - offsetof(struct identity, start)};
}

static bool has_identity(const void *binary, const void *identity)
{
	const struct identity *own = &((const struct binary *)binary)->state->identity;

	return own->path == ((const struct identity *)identity)->path &&
	       bytes_equal(identity_bytes(own), identity_bytes(identity));
}

/* The caller holds the store's lock. */
static struct binary *add_binary(struct binaries *binaries, const struct identity *identity)
{
	struct binary_store *store = binaries->store;
	struct binary *binary = ARENA_NEW(&store->arena, struct binary);
	struct binary_state *state = ARENA_NEW(&store->arena, struct binary_state);

	if (!binary || !state || !identity->path)
		return NULL;
	*binary = (struct binary){
		.path = identity->path,
		.short_name = short_name_of(store->names, identity),
		.mode = identity->mode,
		.index = (u32)store->all_binaries.count,
		.unnamed = {names_intern(store->names, bytes_of("[unknown]")), binary},
		.state = state,
	};
	if (!binary->short_name || !binary->unnamed.name ||
	    !VECTOR_PUSH(&store->all_binaries, binary))
		return NULL;
	state->binaries = binaries;
	state->identity = *identity;
	pthread_mutex_init(&state->lock, NULL);
	if (identity->inode && binaries->witness_count < COUNT_OF(binaries->witnesses))
		binaries->witnesses[binaries->witness_count++] = &state->identity;
	return binary;
}

static struct binary *find_or_add(struct binaries *binaries, struct identity identity,
				  struct bytes path, u64 file_offset)
{
	struct binary_store *store = binaries->store;
	struct bytes key = identity_bytes(&identity);

	identity.path = names_intern(store->names, path);

	u64 hash = hash_pointer(hash_bytes(key.data, key.size), identity.path);

	pthread_mutex_lock(&store->lock);

	struct binary *binary = table_find(&binaries->by_identity, hash, has_identity, &identity);

	if (!binary && (binary = add_binary(binaries, &identity))) {
		binary->state->first_file_offset = file_offset;
		if (!table_add(&binaries->by_identity, hash, binary))
			binary = NULL;
	}
	pthread_mutex_unlock(&store->lock);
	return binary;
}

struct binary *binaries_unmapped_module(struct binaries *binaries, struct bytes name)
{
	return find_or_add(binaries, (struct identity){.kind = BINARY_MODULE, .mode = MODE_KERNEL},
			   name, 0);
}

struct binary *binaries_unmapped(struct binaries *binaries, enum cpu_mode mode)
{
	return mode == MODE_KERNEL ? binaries->kernel : binaries->unknown;
}

/* Build ids. */

static bool list_build_id(struct binaries *binaries, const struct name *name, struct build_id id)
{
	struct listed_build_id *listed = table_get(&binaries->build_ids, (uintptr_t)name);

	if (listed) {
		listed->conflicting |= !build_id_equal(&listed->id, &id);
		return true;
	}
	listed =
		arena_copy(&binaries->store->arena, &(struct listed_build_id){id}, sizeof(*listed));
	return listed && table_set(&binaries->build_ids, (uintptr_t)name, listed);
}

static struct error *add_build_id(struct binaries *binaries, struct bytes path,
				  const struct build_id *recorded)
{
	struct binary_store *store = binaries->store;
	struct build_id id = build_id_from(build_id_bytes(recorded));

	if (!id.size)
		return NULL;

	const struct name *name = names_intern(store->names, path);
	const struct name *alias = name;

	if (is_kernel_path(path))
		alias = binaries->kernel->path;
	else if (module_stem(base_name(path)))
		alias = module_name(store->names, path);
	TRY_ALLOC(name && alias);
	pthread_mutex_lock(&store->lock);

	bool ok = list_build_id(binaries, name, id) && list_build_id(binaries, alias, id);

	pthread_mutex_unlock(&store->lock);
	TRY_ALLOC(ok);
	return NULL;
}

struct error *binaries_add_build_id(struct binaries *binaries, const struct build_id_record *record)
{
	return add_build_id(binaries, record->path, &record->build_id);
}

static struct build_id listed_build_id(const struct binaries *binaries, const struct name *name)
{
	const struct listed_build_id *listed = table_get(&binaries->build_ids, (uintptr_t)name);

	return listed && !listed->conflicting ? listed->id : (struct build_id){0};
}

static struct build_id build_id_of(const struct binary *binary)
{
	const struct binaries *binaries = binary->state->binaries;
	const struct identity *identity = &binary->state->identity;
	const struct arch *arch = binaries->recording->arch;

	if (identity->build_id.size)
		return identity->build_id;
	if (identity->in_32_bit_process && arch && arch->word_size == 8)
		return listed_build_id(binaries,
				       names_intern(binaries->store->names, bytes_of("[vdso32]")));
	return listed_build_id(binaries,
			       identity->kind == BINARY_MODULE ? binary->short_name : binary->path);
}

struct search binaries_begin_search(struct binary *binary)
{
	struct binaries *binaries = binary->state->binaries;

	pthread_mutex_lock(&binaries->store->lock);

	struct search search = {
		.binary = binary,
		.state = binary->state,
		.binaries = binaries,
		.recording = binaries->recording,
		.store = binaries->store,
		.build_id = build_id_of(binary),
		.kernel_build_id = build_id_of(binaries->kernel),
		.kernel = binaries->kernel_mapping,
		.first_time = binaries->first_time,
		.witness_count = binaries->witness_count,
	};

	binaries->kernel_was_searched |= binary == binaries->kernel;
	pthread_mutex_unlock(&binaries->store->lock);
	return search;
}

struct error *binaries_create(struct binary_store *store, const struct recording *recording,
			      struct binaries **result)
{
	struct binaries *binaries = store_alloc(store, sizeof(*binaries));

	TRY_ALLOC(binaries && VECTOR_PUSH(&store->recordings, binaries));
	binaries->store = store;
	binaries->recording = recording;
	pthread_mutex_init(&binaries->lazy_lock, NULL);
	binaries->unknown =
		find_or_add(binaries, (struct identity){.kind = BINARY_UNMAPPED, .mode = MODE_USER},
			    bytes_of("[unknown]"), 0);
	binaries->kernel =
		find_or_add(binaries, (struct identity){.kind = BINARY_KERNEL, .mode = MODE_KERNEL},
			    bytes_of(KERNEL_NAME), 0);
	TRY_ALLOC(binaries->unknown && binaries->kernel);
	TRY_ALLOC(simpleperf_index_build(&binaries->simpleperf, recording));
	VECTOR_EACH(&recording->build_ids, listed)
		if (listed->mode != MODE_GUEST_KERNEL && listed->mode != MODE_GUEST_USER)
			TRY(add_build_id(binaries, bytes_of(listed->path), &listed->build_id));
	*result = binaries;
	return NULL;
}

/* Mappings. */

/* The path is "[kernel.kallsyms]_text", or in early recordings "[kernel.kallsyms._text]". */
static struct kernel_mapping describe_kernel(const struct mmap_record *mmap)
{
	static const char *const references[] = {"_text", "_stext", "_text]", "_stext]"};

	for (size_t i = 0; i < COUNT_OF(references); i++)
		if (bytes_end_with(mmap->path, references[i]))
			return (struct kernel_mapping){references[i % 2], mmap->file_offset,
						       add_saturating(mmap->start, mmap->length)};
	return (struct kernel_mapping){0};
}

static struct error *place_kernel(struct binaries *binaries, const struct mmap_record *mmap,
				  struct placement *result)
{
	TRY(add_build_id(binaries, bytes_of(KERNEL_NAME), &mmap->build_id));
	pthread_mutex_lock(&binaries->store->lock);

	struct binary *kernel = binaries->kernel;

	if (!binaries->kernel_mapping.reference) {
		binaries->kernel_mapping = describe_kernel(mmap);
		/* What a search has concluded without this mapping is void. */
		if (binaries->kernel_was_searched && binaries->kernel_mapping.reference)
			kernel = add_binary(binaries, &kernel->state->identity);
		if (kernel)
			binaries->kernel = kernel;
	}
	pthread_mutex_unlock(&binaries->store->lock);
	TRY_ALLOC(kernel);
	*result = (struct placement){kernel, 0};
	return NULL;
}

static struct error *place_in_kernel(struct binaries *binaries, enum cpu_mode mode,
				     const struct mmap_record *mmap, struct placement *result)
{
	struct identity identity = {.start = mmap->start,
				    .length = mmap->length,
				    .build_id = build_id_from(build_id_bytes(&mmap->build_id)),
				    .kind = BINARY_MODULE,
				    .mode = (u8)mode};
	struct bytes path = mmap->path;

	/* With page table isolation, x86 kernels 4.15 to 4.19 map their entry code a second time.
	 */
	if (mode == MODE_KERNEL && bytes_equal(path, bytes_of("__entry_SYSCALL_64_trampoline"))) {
		*result = (struct placement){binaries->kernel, mmap->file_offset - mmap->start};
		return NULL;
	}
	if (bytes_start_with(path, "[guest.kernel"))
		path = bytes_of("[guest.kernel.kallsyms]");
	*result = (struct placement){find_or_add(binaries, identity, path, 0), 0};
	TRY_ALLOC(result->binary);
	return NULL;
}

static bool is_anonymous(struct bytes path)
{
	static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
					       "[heap]", "[stack",    "[anon:"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (bytes_start_with(path, prefixes[i]))
			return true;
	return !path.size;
}

static struct error *place_in_process(struct binaries *binaries, enum cpu_mode mode,
				      const struct mmap_record *mmap, struct placement *result)
{
	struct identity identity = {.mode = mode == MODE_GUEST_USER ? mode : MODE_USER};
	struct bytes path = mmap->path;
	char jit_map[32];

	result->bias = 0;
	if (mmap->extended && mmap->protection & SIMPLEPERF_JIT_CODE) {
		identity.kind = BINARY_JIT;
	} else if (is_anonymous(path) && mmap->executable) {
		identity.kind = BINARY_JIT;
		snprintf(jit_map, sizeof(jit_map), JIT_MAP_PREFIX "%d.map", mmap->pid);
		path = bytes_of(jit_map);
	} else if (bytes_equal(path, bytes_of("[vdso]"))) {
		identity.kind = BINARY_VDSO;
		identity.build_id = build_id_from(build_id_bytes(&mmap->build_id));
		identity.in_32_bit_process = mmap->start <= UINT32_MAX;
		result->bias = -mmap->start; /* old kernels record an address as its offset */
	} else if (is_anonymous(path) || path.data[0] == '[') {
		identity.kind = BINARY_ANONYMOUS;
	} else {
		identity.kind = BINARY_FILE;
		identity.build_id = build_id_from(build_id_bytes(&mmap->build_id));
		if (mmap->extended && !identity.build_id.size) {
			identity.inode = mmap->inode;
			identity.generation = mmap->inode_generation;
			identity.major = mmap->major;
			identity.minor = mmap->minor;
		}
		result->bias = mmap->file_offset - mmap->start;
	}
	result->binary = find_or_add(binaries, identity, path, mmap->file_offset);
	TRY_ALLOC(result->binary);
	return NULL;
}

static struct error *place_ksymbol(struct binaries *binaries, const struct ksymbol_record *ksymbol,
				   struct placement *result)
{
	struct identity identity = {.start = ksymbol->start,
				    .length = ksymbol->length,
				    .kind = BINARY_KSYMBOL,
				    .mode = MODE_KERNEL};

	*result = (struct placement){find_or_add(binaries, identity, ksymbol->name, 0), 0};
	TRY_ALLOC(result->binary);
	return NULL;
}

void binaries_note_time(struct binaries *binaries, u64 time)
{
	if (!binaries->first_time)
		binaries->first_time = time;
}

struct error *binaries_place(struct binaries *binaries, const struct record *record,
			     struct placement *result)
{
	const struct mmap_record *mmap = &record->mmap;

	binaries_note_time(binaries, record->time);
	if (record->kind == RECORD_KSYMBOL)
		return place_ksymbol(binaries, &record->ksymbol, result);
	if (record->mode == MODE_GUEST_KERNEL)
		return place_in_kernel(binaries, record->mode, mmap, result);
	/* The earliest recorders gave the kernel's mappings no mode. */
	if (record->mode != MODE_USER && is_kernel_path(mmap->path))
		return place_kernel(binaries, mmap, result);
	if (record->mode == MODE_KERNEL)
		return place_in_kernel(binaries, record->mode, mmap, result);
	return place_in_process(binaries, record->mode, mmap, result);
}
