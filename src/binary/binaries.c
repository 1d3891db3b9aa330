#include "binary/binaries.h"

#include <stdio.h>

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

bool is_kernel_path(struct bytes path)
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
	snprintf(name, sizeof(name), "[JIT] tid %lld",
		 strtoll(identity->path->raw + strlen(JIT_MAP_PREFIX), NULL, 10));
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

struct binary *binaries_add(struct binaries *binaries, const struct identity *identity)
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
	if (identity->file.inode && binaries->witness_count < COUNT_OF(binaries->witnesses))
		binaries->witnesses[binaries->witness_count++] = &state->identity;
	return binary;
}

struct binary *binaries_find_or_add(struct binaries *binaries, struct identity identity,
				    struct bytes path, u64 file_offset)
{
	struct binary_store *store = binaries->store;
	struct bytes key = identity_bytes(&identity);

	identity.path = names_intern(store->names, path);

	u64 hash = hash_pointer(hash_bytes(key.data, key.size), identity.path);

	pthread_mutex_lock(&store->lock);

	struct binary *binary = table_find(&binaries->by_identity, hash, has_identity, &identity);

	if (!binary && (binary = binaries_add(binaries, &identity))) {
		binary->state->first_file_offset = file_offset;
		if (!table_add(&binaries->by_identity, hash, binary))
			binary = NULL;
	}
	pthread_mutex_unlock(&store->lock);
	return binary;
}

struct binary *binaries_unmapped_module(struct binaries *binaries, struct bytes name)
{
	return binaries_find_or_add(
		binaries, (struct identity){.kind = BINARY_MODULE, .mode = MODE_KERNEL}, name, 0);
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

struct error *binaries_list_build_id(struct binaries *binaries, struct bytes path,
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
	return binaries_list_build_id(binaries, record->path, &record->build_id);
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
		.mappers = binary->state->mappers,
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
	binaries->unknown = binaries_find_or_add(
		binaries, (struct identity){.kind = BINARY_UNMAPPED, .mode = MODE_USER},
		bytes_of("[unknown]"), 0);
	binaries->kernel = binaries_find_or_add(
		binaries, (struct identity){.kind = BINARY_KERNEL, .mode = MODE_KERNEL},
		bytes_of(KERNEL_NAME), 0);
	TRY_ALLOC(binaries->unknown && binaries->kernel);
	TRY_ALLOC(simpleperf_index_build(&binaries->simpleperf, recording));
	TRY_ALLOC(files_add_archive(&store->files, recording->archive));
	TRY(shelf_add_beside(&store->files.beside, &store->files.shelf, recording->path));
	VECTOR_EACH(&recording->build_ids, listed)
		if (listed->mode != MODE_GUEST_KERNEL && listed->mode != MODE_GUEST_USER)
			TRY(binaries_list_build_id(binaries, bytes_of(listed->path),
						   &listed->build_id));
	*result = binaries;
	return NULL;
}
