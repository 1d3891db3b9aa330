/* From an address to its function. Once a symbol has been hit, no lock is taken for it. */
#include "binary/binaries.h"
#include "binary/demangle.h"
#include "binary/search/search.h"

struct known_function {
	struct function function;
	u64 start;
};

static void prepare(struct binary_store *store, struct symbol_source *source)
{
	if (!source->symbols)
		return;

	size_t pages = source->symbols->count / FUNCTIONS_PER_PAGE + 1;

	source->pages = store_alloc(store, pages * sizeof(*source->pages));
	if (!source->pages)
		source->symbols = NULL;
}

static void load_and_unlock(struct binary *binary)
{
	struct binary_state *state = binary->state;

	if (!state->loaded) {
		search_symbols(binary);
		prepare(state->binaries->store, &state->source);
		prepare(state->binaries->store, &state->unmapped_modules);
		state->loaded = true;
	}
	pthread_mutex_unlock(&state->lock);
}

void binary_load(struct binary *binary)
{
	if (binary->state->loaded)
		return;
	pthread_mutex_lock(&binary->state->lock);
	load_and_unlock(binary);
}

void binary_load_early(struct binary *binary)
{
	if (!binary->state->loaded && binary->mode != MODE_KERNEL &&
	    pthread_mutex_trylock(&binary->state->lock) == 0)
		load_and_unlock(binary);
}

const struct name *symbol_readable_name(struct names *names, const struct symbols *symbols,
					const struct symbol *symbol)
{
	struct text text = {0};

	text_demangled(&text, symbol_name(symbols, symbol));
	text_put(&text, symbol->is_plt_stub ? "@plt" : "");

	const struct name *name =
		text.failed ? NULL : names_intern(names, bytes_of(text_string(&text)));

	text_free(&text);
	return name;
}

static bool is_same_function(const void *item, const void *key)
{
	const struct known_function *a = item, *b = key;

	return a->start == b->start && a->function.name == b->function.name &&
	       a->function.binary == b->function.binary;
}

static const struct function *intern_function(struct binary_store *store, struct known_function key)
{
	u64 hash = hash_pointer(hash_pointer(key.start, key.function.binary), key.function.name);

	if (!key.function.name || !key.function.binary)
		return NULL;
	pthread_mutex_lock(&store->lock);

	struct known_function *known = table_find(&store->functions, hash, is_same_function, &key);

	if (!known && (known = ARENA_NEW(&store->arena, struct known_function))) {
		*known = key;
		if (!table_add(&store->functions, hash, known))
			known = NULL;
	}
	pthread_mutex_unlock(&store->lock);
	return known ? &known->function : NULL;
}

static const struct function *make_function(struct binary *binary,
					    const struct symbol_source *source,
					    const struct symbol *symbol)
{
	struct binaries *binaries = binary->state->binaries;
	struct binary *owner = binary;

	if (source->names_modules) {
		struct bytes module = kallsyms_module_of(symbol);

		if (binary->state->identity.kind == BINARY_KERNEL)
			owner = binaries_unmapped_module(binaries, module);
		else if (!bytes_equal(module, name_bytes(binary->short_name)))
			return &binary->unnamed;
	}

	const struct name *name =
		symbol_readable_name(binaries->store->names, source->symbols, symbol);

	return intern_function(binaries->store, (struct known_function){
							{name, owner},
							symbol->start - symbol->skipped,
						});
}

/* Threads that get here together find the same function, so either may store it. */
static __attribute__((noinline)) const struct function *
first_hit(struct binary *binary, const struct symbol_source *source, size_t index)
{
	struct binary_store *store = binary->state->binaries->store;
	struct function_page *_Atomic *slot = &source->pages[index / FUNCTIONS_PER_PAGE];
	const struct function *function =
		make_function(binary, source, &source->symbols->items[index]);

	if (!*slot)
		atomic_compare_exchange_strong(slot, &(struct function_page *){NULL},
					       store_alloc(store, sizeof(struct function_page)));

	struct function_page *page = *slot;

	if (!store_note_memory(store, function && page))
		return &binary->unnamed;
	page->functions[index % FUNCTIONS_PER_PAGE] = function;
	return function;
}

struct bytes binary_symbol_at(struct binary *binary, u64 offset)
{
	const struct symbol_source *source = &binary->state->source;
	u64 address;

	binary_load(binary);

	const struct symbol *symbol = source->symbols && source_address_of(source, offset, &address)
					      ? symbols_find(source->symbols, address)
					      : NULL;

	return symbol ? symbol_name(source->symbols, symbol) : bytes_of("");
}

static inline const struct function *
look_up(struct binary *binary, const struct symbol_source *source, u64 offset, u64 *displacement)
{
	u64 address;

	if (!source->symbols || !source_address_of(source, offset, &address))
		return NULL;

	const struct symbol *symbol = symbols_find(source->symbols, address);

	if (!symbol)
		return NULL;
	*displacement = address - symbol->start + symbol->skipped;

	size_t index = (size_t)(symbol - source->symbols->items);
	struct function_page *page = source->pages[index / FUNCTIONS_PER_PAGE];
	const struct function *function = page ? page->functions[index % FUNCTIONS_PER_PAGE] : NULL;

	return likely(function) ? function : first_hit(binary, source, index);
}

const struct function *binary_function_at(struct binary *binary, u64 offset, u64 *displacement)
{
	const struct binary_state *state = binary->state;

	if (unlikely(!state->loaded))
		binary_load(binary);

	const struct function *function = look_up(binary, &state->source, offset, displacement);

	if (!function)
		function = look_up(binary, &state->unmapped_modules, offset, displacement);
	if (function && function != &binary->unnamed)
		return function;
	*displacement = 0;
	return &binary->unnamed;
}

void binary_explain_unnamed(struct binary *binary, struct text *text)
{
	binary_load(binary);
	refusal_reason(&binary->state->refusal, text);
	text_printf(text, "; %s",
		    refusal_remedy(&binary->state->refusal, binary->mode == MODE_KERNEL));
}
