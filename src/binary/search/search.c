#include "binary/search/search.h"

#include <errno.h>

#include "binary/binaries.h"

static const char *keep(struct search *search, const char *path)
{
	size_t size = path ? strlen(path) + 1 : 0;
	char *copy = path ? store_alloc(search->store, size) : NULL;

	return copy ? memcpy(copy, path, size) : NULL;
}

void search_note_place(struct search *search, enum verdict verdict, const char *path)
{
	struct refusal place = {verdict, .error_number = errno};

	if (search->store->options.keeps_evidence && (place.path = keep(search, path)))
		store_note_memory(search->store, VECTOR_PUSH(&search->state->places, place));
	errno = place.error_number;
}

bool search_weigh(struct search *search, enum verdict verdict, const char *path)
{
	struct refusal *refusal = &search->state->refusal;
	int error_number = errno;

	search_note_place(search, verdict, path);
	if (verdict > refusal->verdict)
		*refusal = (struct refusal){verdict, keep(search, path), error_number};
	return verdict == ACCEPTED;
}

bool search_could_not_open(struct search *search, const char *path)
{
	store_note_memory(search->store, errno != ENOMEM);
	return search_weigh(search, verdict_of_errno(), path);
}

const char *search_join(struct search *search, const char *root, const char *path)
{
	search->path.length = 0;
	text_printf(&search->path, "%s%s%s", root, *root && *path != '/' ? "/" : "", path);
	return text_string(&search->path);
}

const char *search_describe_packed(struct search *search, const struct packed_file *file)
{
	search->path.length = 0;
	packed_file_describe(file, &search->path);
	return text_string(&search->path);
}

struct packed_entry search_packed_entry(const struct search *search, enum packed_kind kind)
{
	const struct identity *identity = &search->state->identity;
	bool is_vdso32 = identity->kind == BINARY_VDSO && identity->in_32_bit_process;

	return (struct packed_entry){kind, is_vdso32 ? "[vdso32]" : identity->path->raw,
				     identity->file, search->build_id, search->state->verified};
}

bool search_use(struct search *search, struct symbol_source source, bool verified)
{
	search->state->source = source;
	search->state->verified = verified;
	search->state->refusal = (struct refusal){NOT_COVERED};
	return true;
}

struct symbols *search_own_symbols(struct search *search)
{
	struct binary_state *state = search->state;

	if (state->own_symbols)
		symbols_free(state->own_symbols);
	else
		state->own_symbols = store_alloc(search->store, sizeof(*state->own_symbols));
	return state->own_symbols;
}

/* Symbols inside the recording. */

static u64 simpleperf_shift(const struct binary_state *state, const struct simpleperf_file *file)
{
	if (state->identity.kind == BINARY_JIT)
		return 0;
	if (file->type == SIMPLEPERF_ELF)
		return file->code_address -
		       (file->has_code_offset ? file->code_offset : state->first_file_offset);
	if (file->type == SIMPLEPERF_MODULE && file->has_code_offset &&
	    (file->code_address || file->code_offset))
		return file->code_address - file->code_offset - state->identity.start;
	return 0;
}

bool search_simpleperf(struct search *search)
{
	const struct simpleperf_index *index = &search->binaries->simpleperf;
	struct symbols *symbols = index->entries.count ? search_own_symbols(search) : NULL;
	struct bytes path = name_bytes(search->binary->path);
	struct simpleperf_file file;

	return symbols &&
	       store_note_memory(search->store,
				 simpleperf_read_symbols(index, path, &file, symbols)) &&
	       symbols->count &&
	       search_use(search,
			  (struct symbol_source){symbols,
						 .shift = simpleperf_shift(search->state, &file)},
			  true);
}

static bool try_ksymbol(struct search *search)
{
	const struct identity *identity = &search->state->identity;
	struct symbols *symbols = search_own_symbols(search);
	bool ok = symbols &&
		  symbols_add(symbols, identity->start, identity->length, identity->path->raw,
			      RANK_SIZED) &&
		  symbols_finish(symbols);

	return store_note_memory(search->store, ok) &&
	       search_use(search, (struct symbol_source){symbols}, true);
}

static bool try_all(struct search *search)
{
	search->state->refusal.verdict = NOT_FOUND;
	if (search->binary->mode == MODE_GUEST_KERNEL)
		return search_weigh(search, IN_GUEST, NULL);
	switch ((enum binary_kind)search->state->identity.kind) {
	case BINARY_FILE:
		return search_program(search);
	case BINARY_VDSO:
		return search_vdso(search);
	case BINARY_JIT:
		return search_jit(search);
	case BINARY_KERNEL:
		return search_kernel(search);
	case BINARY_MODULE:
		return search_module(search);
	case BINARY_KSYMBOL:
		return try_ksymbol(search);
	case BINARY_ANONYMOUS:
		return search_weigh(search, NO_FILE, NULL);
	case BINARY_UNMAPPED:
		return search_weigh(search, NO_MAPPING, NULL);
	}
	return false;
}

void search_symbols(struct binary *binary)
{
	struct search search = binaries_begin_search(binary);

	try_all(&search);
	store_note_memory(search.store, !search.path.failed);
	text_free(&search.path);
}

/* The names came from kallsyms. This search must leave them, and their refusal, alone. */
static void seek_late_image(struct binary *binary)
{
	struct binary_state *state = binary->state;
	struct binary_state found = {.binaries = state->binaries, .identity = state->identity};
	struct search search = binaries_begin_search(binary);

	search.state = &found;
	/* A vmlinux that was given has been refused already, but the reason is lost. */
	if (state->identity.kind != BINARY_KERNEL || !search_given_vmlinux(&search))
		search_kernel_image(&search, search_may_gain_beside(&search));
	VECTOR_FREE(&found.places);
	store_note_memory(search.store, !search.path.failed);
	text_free(&search.path);
	state->late_source = found.source;
	state->late_image = found.image;
	state->late_refusal = found.refusal;
}

struct image *search_debug_image(struct binary *binary, struct symbol_source *source)
{
	struct binary_state *state = binary->state;
	enum binary_kind kind = state->identity.kind;

	*source = state->source;
	if (state->image || binary->mode != MODE_KERNEL ||
	    (kind != BINARY_KERNEL && kind != BINARY_MODULE))
		return state->image;

	if (once_begin(&state->image_sought, &state->lock)) {
		seek_late_image(binary);
		once_end(&state->image_sought, &state->lock);
	}
	*source = state->late_source;
	return state->late_image;
}
