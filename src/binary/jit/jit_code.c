#include "binary/jit/jit_code.h"

#include "binary/jit/disputes.h"

/* Keeps offset 0 for what has no name, and the end of one function from being another's start. */
enum { GAP = 16 };

struct reading {
	struct jit_code *code;
	struct symbols *names;
	struct table by_index;
	struct jitdump_record lines, unwinding; /* for the next load */
	u64 end;
};

static bool is_plausible(u64 address, u64 size)
{
	return size && size <= SYMBOL_MAX_SIZE && address <= INT64_MAX - size;
}

static bool add_stay(struct jit_code *code, struct jit_function *function,
		     const struct jitdump_record *record)
{
	function->last_stay = code->stays.count;
	return VECTOR_PUSH(&code->stays,
			   (struct jit_stay){record->address, record->time, UINT64_MAX, function});
}

static bool add_load(struct reading *reading, const struct jitdump_record *load)
{
	struct jit_code *code = reading->code;
	struct jit_function function = {load->address, reading->end + GAP, (u32)load->size,
					load->code, .eh_frame = reading->unwinding.eh_frame};

	if (reading->lines.address == load->address)
		function.lines = reading->lines.lines;
	reading->lines = reading->unwinding = (struct jitdump_record){0};
	if (!is_plausible(load->address, load->size))
		return true;
	reading->end = function.offset + function.size;

	struct jit_function *kept = arena_copy(&code->arena, &function, sizeof(function));

	return kept && table_set(&reading->by_index, load->index, kept) &&
	       symbols_add_item(&code->functions, kept->offset, kept->size, kept) &&
	       symbols_add(reading->names, kept->offset, *load->name ? kept->size : 0, load->name,
			   RANK_SIZED) &&
	       add_stay(code, kept, load);
}

static bool add_move(struct reading *reading, const struct jitdump_record *move)
{
	struct jit_function *function = table_get(&reading->by_index, move->index);

	/* Code that was never described still hides what lay there. */
	if (!function || function->size != move->size)
		return add_load(reading, &(struct jitdump_record){.time = move->time,
								  .address = move->address,
								  .size = move->size,
								  .index = move->index,
								  .name = ""});
	if (!is_plausible(move->address, move->size))
		return true;
	reading->code->stays.items[function->last_stay].moved_at = move->time;
	return add_stay(reading->code, function, move);
}

static bool add_record(struct reading *reading, const struct jitdump_record *record, u32 pid)
{
	if (record->kind == JITDUMP_LINES)
		reading->lines = *record;
	else if (record->kind == JITDUMP_UNWINDING)
		reading->unwinding = *record;
	else if (record->pid && pid && record->pid != pid)
		reading->code->is_shared = true;
	else
		return (record->kind == JITDUMP_LOAD ? add_load : add_move)(reading, record);
	return true;
}

/* Threads take the time before they take their turn to write. */
static int by_time(const void *left, const void *right)
{
	const struct jit_stay *a = left, *b = right;

	if (a->from != b->from)
		return COMPARE(a->from, b->from);
	return a->function == b->function ? COMPARE(a->moved_at, b->moved_at)
					  : COMPARE(a->function->offset, b->function->offset);
}

static u64 block_key(u64 address, u64 size)
{
	return 2 * (address & -size) + size;
}

static int by_key(const void *left, const void *right)
{
	const struct jit_block *a = left, *b = right;

	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->stay, b->stay);
}

static bool add_blocks(struct jit_code *code, size_t index)
{
	const struct jit_stay *stay = &code->stays.items[index];
	u64 end = stay->address + stay->function->size;

	for (u64 at = stay->address, size; at < end; at += size) {
		size = BIT(63 - __builtin_clzll(end - at));
		if (at)
			size = MIN(size, at & -at);
		if (!VECTOR_PUSH(&code->blocks, (struct jit_block){block_key(at, size), index}))
			return false;
	}
	return true;
}

static bool is_same_stay(const void *a, const void *b)
{
	return a == b;
}

static bool index_stays(struct jit_code *code)
{
	bool ok = true, overlap = false;

	VECTOR_SORT(&code->stays, by_time);
	VECTOR_EACH(&code->stays, stay)
		ok = ok &&
		     symbols_add_item(&code->sole_stays, stay->address, stay->function->size, stay);
	if (!ok ||
	    !symbols_finish_with_disputes(&code->sole_stays, &(struct arbiter){is_same_stay}))
		return false;
	VECTOR_EACH(&code->sole_stays, range)
		overlap |= !range->item;
	for (size_t i = 0; ok && overlap && code->is_timed && i < code->stays.count; i++)
		ok = add_blocks(code, i);
	VECTOR_SORT(&code->blocks, by_key);
	return ok;
}

bool jit_code_read(struct jit_code *code, struct jitdump dump, struct symbols *names)
{
	struct reading reading = {code, names};
	struct jitdump_record record;
	bool ok = true;

	while (ok && jitdump_next(&dump, &record))
		ok = add_record(&reading, &record, dump.pid);
	table_free(&reading.by_index);
	code->big_endian = dump.rest.big_endian;
	if (dump.rest.overrun)
		code->known_until = code->is_timed ? MIN(code->known_until, dump.last_time) : 0;
	return ok && symbols_finish_as_log(names) && symbols_finish_as_log(&code->functions) &&
	       index_stays(code);
}

void jit_code_free(struct jit_code *code)
{
	if (!code)
		return;
	text_free(&code->content);
	arena_free(&code->arena);
	VECTOR_FREE(&code->stays);
	VECTOR_FREE(&code->blocks);
	symbols_free(&code->functions);
	symbols_free(&code->sole_stays);
	symbols_free(&code->lines);
}

const struct jit_function *jit_function_at(const struct binary *binary, u64 offset)
{
	const struct jit_code *code = binary->state->jit_code;

	return code ? symbols_find_item(&code->functions, offset) : NULL;
}

/* From an address and a time to a stay. */

bool binary_is_jitdump(const struct binary *binary)
{
	return binary->state->identity.kind == BINARY_JIT &&
	       jitdump_pid_in_path(name_bytes(binary->path));
}

bool binary_may_hold_generated_code(const struct binary *binary)
{
	/* Runtimes that never make a page both writable and executable map a memfd twice. */
	return binary->state->identity.kind == BINARY_JIT ||
	       bytes_start_with(name_bytes(binary->path), "/memfd:");
}

static size_t stays_begun(const struct jit_code *code, u64 time)
{
	size_t begun = 0;

	for (size_t later = code->stays.count; begun < later;) {
		size_t middle = begun + (later - begun) / 2;

		if (code->stays.items[middle].from <= time)
			begun = middle + 1;
		else
			later = middle;
	}
	return begun;
}

struct jit_span jitdump_span(struct binary *dump, u64 time)
{
	binary_load(dump);

	const struct jit_code *code = dump->state->jit_code;

	if (!code || !code->is_timed)
		return (struct jit_span){0, UINT64_MAX};
	if (time >= code->known_until)
		return (struct jit_span){code->known_until, UINT64_MAX};

	size_t begun = stays_begun(code, time);
	u64 next = begun < code->stays.count ? code->stays.items[begun].from : UINT64_MAX;

	return (struct jit_span){begun ? code->stays.items[begun - 1].from : 0,
				 MIN(next, code->known_until) - 1};
}

/* The last block that sorts before `limit`, or NULL. */
static const struct jit_block *block_before(const struct jit_code *code, struct jit_block limit)
{
	size_t before = 0;

	for (size_t after = code->blocks.count; before < after;) {
		size_t middle = before + (after - before) / 2;

		if (by_key(&code->blocks.items[middle], &limit) < 0)
			before = middle + 1;
		else
			after = middle;
	}
	return before ? &code->blocks.items[before - 1] : NULL;
}

static const struct jit_stay *latest_stay(const struct jit_code *code, u64 address, u64 time)
{
	size_t begun = stays_begun(code, time), found = 0;

	for (u64 size = 1; size <= SYMBOL_MAX_SIZE; size *= 2) {
		u64 key = block_key(address, size);
		const struct jit_block *block = block_before(code, (struct jit_block){key, begun});

		if (block && block->key == key)
			found = MAX(found, block->stay + 1);
	}
	return found ? &code->stays.items[found - 1] : NULL;
}

static bool has_names(struct binary *binary)
{
	binary_load(binary);
	return binary->state->source.symbols;
}

struct placement jitdump_place(const struct jit_view *view, struct placement mapped, u64 address)
{
	const struct jit_code *code = view->dump->state->jit_code;
	const struct placement unnamed = {view->dump, -address};
	bool tells = code && view->time < code->known_until;
	const struct symbol *range = tells ? symbols_find(&code->sole_stays, address) : NULL;

	if (!range)
		return has_names(mapped.binary) ? mapped : unnamed;

	const struct jit_stay *stay = range->item ?: latest_stay(code, address, view->time);

	if (!stay || (view->is_inherited && code->is_shared) ||
	    (code->is_timed && (view->time < stay->from || view->time >= stay->moved_at)))
		return unnamed;
	return (struct placement){view->dump, stay->function->offset - stay->address};
}
