/* Tells from a mapping which kind of binary it holds, and which one. */
#include <stdio.h>

#include "binary/binaries.h"
#include "format/jitdump.h"

/* In the protection of a mapping, simpleperf's mark for code that it has symbols of by address. */
enum { SIMPLEPERF_JIT_CODE = 0x4000 };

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
	TRY(binaries_list_build_id(binaries, bytes_of(KERNEL_NAME), &mmap->build_id));
	pthread_mutex_lock(&binaries->store->lock);

	struct binary *kernel = binaries->kernel;

	if (!binaries->kernel_mapping.reference) {
		binaries->kernel_mapping = describe_kernel(mmap);
		/* What a search has concluded without this mapping is void. */
		if (binaries->kernel_was_searched && binaries->kernel_mapping.reference)
			kernel = binaries_add(binaries, &kernel->state->identity);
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

	/* With page table isolation, x86 kernels 4.15 to 4.19 map their entry code twice. */
	if (mode == MODE_KERNEL && bytes_equal(path, bytes_of("__entry_SYSCALL_64_trampoline"))) {
		*result = (struct placement){binaries->kernel, mmap->file_offset - mmap->start};
		return NULL;
	}
	if (bytes_start_with(path, "[guest.kernel"))
		path = bytes_of("[guest.kernel.kallsyms]");
	*result = (struct placement){binaries_find_or_add(binaries, identity, path, 0), 0};
	TRY_ALLOC(result->binary);
	return NULL;
}

static struct file_id file_id_of(const struct mmap_record *mmap)
{
	if (!mmap->extended || mmap->build_id.size)
		return (struct file_id){0};
	return (struct file_id){mmap->inode, mmap->inode_generation, mmap->major, mmap->minor};
}

static struct error *place_in_process(struct binaries *binaries, const struct record *record,
				      struct placement *result)
{
	const struct mmap_record *mmap = &record->mmap;
	enum cpu_mode mode = record->mode;
	struct identity identity = {.mode = mode == MODE_GUEST_USER ? mode : MODE_USER};
	struct bytes path = mmap->path;
	char jit_map[32];

	result->bias = 0;
	if (mmap->extended && mmap->protection & SIMPLEPERF_JIT_CODE) {
		identity.kind = BINARY_JIT;
	} else if (jitdump_pid_in_path(path)) {
		identity.kind = BINARY_JIT;
		identity.file = file_id_of(mmap);
		identity.start = record->time;
		identity.length = (u32)mmap->pid;
		result->bias = BIT(63) - mmap->start; /* the mapping itself holds no code */
	} else if (path_is_anonymous(path) && mmap->executable) {
		identity.kind = BINARY_JIT;
		snprintf(jit_map, sizeof(jit_map), JIT_MAP_PREFIX "%d.map", mmap->pid);
		path = bytes_of(jit_map);
	} else if (bytes_equal(path, bytes_of("[vdso]"))) {
		identity.kind = BINARY_VDSO;
		identity.build_id = build_id_from(build_id_bytes(&mmap->build_id));
		identity.in_32_bit_process = mmap->start <= UINT32_MAX;
		result->bias = -mmap->start; /* old kernels record an address as its offset */
	} else if (path_is_anonymous(path) || path.data[0] == '[') {
		identity.kind = BINARY_ANONYMOUS;
	} else {
		identity.kind = BINARY_FILE;
		identity.build_id = build_id_from(build_id_bytes(&mmap->build_id));
		identity.file = file_id_of(mmap);
		result->bias = mmap->file_offset - mmap->start;
	}
	result->binary = binaries_find_or_add(binaries, identity, path, mmap->file_offset);
	TRY_ALLOC(result->binary);
	result->binary->state->was_executable |= mmap->executable;
	return NULL;
}

static struct error *place_ksymbol(struct binaries *binaries, const struct ksymbol_record *ksymbol,
				   struct placement *result)
{
	struct identity identity = {.start = ksymbol->start,
				    .length = ksymbol->length,
				    .kind = BINARY_KSYMBOL,
				    .mode = MODE_KERNEL};

	*result = (struct placement){binaries_find_or_add(binaries, identity, ksymbol->name, 0), 0};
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
	TRY(place_in_process(binaries, record, result));
	if (result->binary->state->identity.kind == BINARY_FILE)
		TRY_ALLOC(binary_note_process(result->binary, mmap->pid, record->time));
	return NULL;
}
