/* Hands the files that the search has accepted to a packer. */
#include "binary/binaries.h"
#include "binary/dwarf/companions.h"
#include "binary/jit/jit.h"
#include "binary/search/findings.h"
#include "binary/search/search.h"
#include "format/symbol_lines.h"

/* A core file is ELF too. */
static bool is_program(const struct elf_file *file)
{
	u16 type = file->header.e_type;

	return type == ET_EXEC || type == ET_DYN || type == ET_REL;
}

static struct error *pack_image(const struct search *search, struct image *image, bool with_debug,
				struct packer *packer)
{
	struct packed_entry entry = search_packed_entry(search, PACKED_ELF);

	if (!is_program(image->file))
		return NULL;
	entry.id = image->file->build_id;
	TRY(packer_add(packer, entry, image->file->content));
	/* Samples without stacks have not touched the DWARF, but their lines will need it. */
	if (with_debug)
		find_supplement(&search->store->files, image);
	if (!with_debug || !image->debug)
		return NULL;
	return packer_add(packer,
			  (struct packed_entry){PACKED_DEBUG, entry.path, .id = image->debug_key,
						.verified = true},
			  image->debug->content);
}

struct module_filter {
	const struct binaries *binaries;
	const struct kallsyms *kallsyms;
	struct bytes last;
	bool keeps_last;
};

/* Whoever reads the packed list takes its word, so it has only what is trusted here. */
static bool is_trusted_module(const struct module_filter *filter, struct bytes module)
{
	const struct binary_store *store = filter->binaries->store;
	const struct binary_state *kernel = filter->binaries->kernel->state;
	bool trusted = kernel->unmapped_modules.symbols == &filter->kallsyms->modules;

	VECTOR_EACH(&store->all_binaries, binary) {
		const struct binary_state *state = (*binary)->state;

		if (state->binaries != filter->binaries || state->identity.kind != BINARY_MODULE ||
		    !state->identity.start ||
		    !bytes_equal(name_bytes((*binary)->short_name), module))
			continue;
		binary_load(*binary);
		if (state->kallsyms != filter->kallsyms)
			return false;
		trusted = true;
	}
	return trusted;
}

static bool keeps_module(void *context, struct bytes module)
{
	struct module_filter *filter = context;

	if (!bytes_equal(filter->last, module))
		filter->keeps_last = is_trusted_module(filter, module);
	filter->last = module;
	return filter->keeps_last;
}

static struct error *pack_kallsyms(const struct binary_state *state, struct packer *packer)
{
	struct binaries *binaries = state->binaries;
	struct module_filter filter = {binaries, state->kallsyms};
	struct packed_entry entry = {PACKED_KALLSYMS, KERNEL_NAME, .verified = state->verified};

	/* Without its text, the list is one that the recording holds already. */
	if (!state->kallsyms->text.length || binaries->packed_kallsyms.length)
		return NULL;
	binary_load(binaries->kernel);
	kallsyms_copy(&binaries->packed_kallsyms, text_bytes(&state->kallsyms->text), keeps_module,
		      &filter);
	TRY_ALLOC(!binaries->packed_kallsyms.failed);
	/* Tells it from a list that was packed earlier, and has lacked a module. */
	entry.file.generation = binaries->packed_kallsyms.length;
	return packer_add(packer, entry, text_bytes(&binaries->packed_kallsyms));
}

struct error *binary_pack(struct binary *binary, bool with_debug, struct packer *packer)
{
	const struct binary_state *state = binary->state;
	struct symbol_source unused;

	binary_load(binary);

	const struct search search = binaries_begin_search(binary);
	struct image *image = search_debug_image(binary, &unused);

	/* Beside kallsyms, a vmlinux is only the kernel's debug file. */
	if (state->identity.kind == BINARY_KERNEL && state->kallsyms && !with_debug)
		image = NULL;
	if (image && (state->was_executable || binary->mode == MODE_KERNEL))
		TRY(pack_image(&search, image, with_debug, packer));
	if (state->kallsyms)
		TRY(pack_kallsyms(state, packer));
	TRY_ALLOC(!state->jit_copy.failed);
	if (state->jit_copy.length)
		TRY(packer_add(packer,
			       search_packed_entry(&search, binary_is_jitdump(binary)
								    ? PACKED_JITDUMP
								    : PACKED_JIT_MAP),
			       text_bytes(&state->jit_copy)));
	return NULL;
}

static int by_id(const void *left, const void *right)
{
	return memcmp(&((const struct companion *)left)->id, &((const struct companion *)right)->id,
		      sizeof(struct build_id));
}

struct error *binary_store_pack_companions(struct binary_store *store, struct packer *packer)
{
	VECTOR_SORT(&store->files.companions, by_id);
	VECTOR_EACH(&store->files.companions, companion)
		TRY(packer_add(packer,
			       (struct packed_entry){PACKED_DEBUG, companion->image->path,
						     .id = companion->id, .verified = true},
			       companion->image->file->content));
	return NULL;
}
