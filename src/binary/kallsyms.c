#include "binary/kallsyms.h"

#include "base/file.h"
#include "format/symbol_lines.h"

static const char *const landmark_names[LANDMARK_COUNT] = {"_text", "_stext", "_etext", "_edata"};

u64 kallsyms_landmark(const struct kallsyms *kallsyms, const char *name)
{
	for (size_t i = 0; i < LANDMARK_COUNT; i++)
		if (strcmp(name, landmark_names[i]) == 0)
			return kallsyms->landmarks[i];
	return 0;
}

struct bytes kallsyms_module_of(const struct symbol *symbol)
{
	const char *tab = strchr(symbol->name, '\t');

	return bytes_of(tab ? tab + 1 : "");
}

/* The items of `module_code` are copies of each module's first function. */
static bool is_of_module(const void *symbol, const void *module)
{
	return bytes_equal(kallsyms_module_of(symbol), *(const struct bytes *)module);
}

static struct symbol *first_function(const struct kallsyms *kallsyms, struct bytes module)
{
	return table_find(&kallsyms->module_code, hash_bytes(module.data, module.size),
			  is_of_module, &module);
}

u64 kallsyms_module_start(const struct kallsyms *kallsyms, struct bytes module)
{
	const struct symbol *first = first_function(kallsyms, module);

	return first ? first->start : 0;
}

static bool note_module_code(struct kallsyms *kallsyms, u64 address, const char *name)
{
	struct symbol symbol = {address, {name}};
	struct bytes module = kallsyms_module_of(&symbol);
	struct symbol *first = first_function(kallsyms, module);

	if (first) {
		first->start = MIN(first->start, address);
		return true;
	}
	first = arena_copy(&kallsyms->modules.arena, &symbol, sizeof(symbol));
	return first &&
	       table_add(&kallsyms->module_code, hash_bytes(module.data, module.size), first);
}

/* The linker script's names for the edges of sections, which share addresses with functions. */
static bool marks_a_start(struct bytes name)
{
	return name.data[0] == '_' &&
	       (bytes_end_with(name, "text_start") || bytes_equal(name, bytes_of("_text")) ||
		bytes_equal(name, bytes_of("_stext")) || bytes_equal(name, bytes_of("_sinittext")));
}

static bool marks_an_end(struct bytes name)
{
	return name.data[0] == '_' &&
	       (bytes_end_with(name, "text_end") || bytes_equal(name, bytes_of("_etext")) ||
		bytes_equal(name, bytes_of("_einittext")) || bytes_equal(name, bytes_of("_end")));
}

static bool add_end(struct symbols *symbols, u64 address)
{
	return symbols_add(symbols, address, 1, NULL, 0);
}

/* On x86, every function follows its padding, "__pfx_NAME": half of the list's text. */
static const char *keep_name(struct symbols *symbols, struct bytes name)
{
	static const char padding[] = "__pfx_";
	const char *before = symbols->count ? VECTOR_LAST(symbols).name : NULL;

	if (before && strncmp(before, padding, strlen(padding)) == 0 &&
	    bytes_equal(bytes_of(before + strlen(padding)), name))
		return before + strlen(padding);
	return arena_string(&symbols->arena, name);
}

static bool add_name(struct symbols *symbols, u64 address, struct bytes name)
{
	const char *copy = keep_name(symbols, name);
	u32 rank = marks_a_start(name) ? RANK_NOT_WEAK : RANK_TYPED;

	/* Of a function's aliases, perf shows the last. */
	if (symbols->count && VECTOR_LAST(symbols).start == address &&
	    VECTOR_LAST(symbols).rank <= rank)
		symbols->count--;
	return copy && symbols_add(symbols, address, SYMBOL_MAX_SIZE, copy, rank);
}

static bool add_core_symbol(struct kallsyms *kallsyms, u64 address, struct bytes name)
{
	for (size_t i = 0; name.size <= strlen("_stext") && i < LANDMARK_COUNT; i++)
		if (bytes_equal(name, bytes_of(landmark_names[i])))
			kallsyms->landmarks[i] = address;
	if (marks_an_end(name))
		return add_end(&kallsyms->core, address);
	return add_name(&kallsyms->core, address, name);
}

static bool add_module_symbol(struct kallsyms *kallsyms, u64 address, u8 type, struct bytes name)
{
	if (!add_name(&kallsyms->modules, address, name))
		return false;
	if ((type != 't' && type != 'T') || !kallsyms->modules.count)
		return true;
	return note_module_code(kallsyms, address, VECTOR_LAST(&kallsyms->modules).name);
}

/* What followed is lost, so the last whole symbol may not reach past the last known address. */
static bool add_cut(struct kallsyms *kallsyms, u64 address)
{
	if (!address && kallsyms->core.count && !kallsyms->modules.count)
		address = VECTOR_LAST(&kallsyms->core).start + 1;
	return !address ||
	       add_end(kallsyms->modules.count ? &kallsyms->modules : &kallsyms->core, address);
}

static bool parse_kallsyms_line(void *context, struct cursor text, bool whole)
{
	struct kallsyms *kallsyms = context;
	struct kallsyms_line line;
	bool is_entry = kallsyms_line_parse(text, &line);

	if (!whole)
		return !cursor_left(&text) || add_cut(kallsyms, line.address);
	if (!is_entry)
		return true;
	kallsyms->word_size = line.digits > 8 ? 8 : 4;

	struct bytes name = line.name;
	u64 address = line.address;
	u8 type = line.type;

	/* Absolute values, mapping symbols and the assembler's labels name nothing. */
	if (!address || type == 'a' || type == 'A' || type == 'U' || name.data[0] == '$' ||
	    bytes_start_with(name, ".L") || bytes_start_with(name, "L0\001"))
		return true;
	if (name.data[name.size - 1] == ']')
		return add_module_symbol(kallsyms, address, type, name);
	return add_core_symbol(kallsyms, address, name);
}

/* No size is given, so the last symbol of the kernel or of a module is taken to be short. */
static void limit_last_symbols(struct symbols *symbols, bool per_module)
{
	for (size_t i = per_module || !symbols->count ? 0 : symbols->count - 1; i < symbols->count;
	     i++) {
		struct symbol *symbol = &symbols->items[i];
		u32 limit = 2 * SMALLEST_PAGE - (u32)(symbol->start % SMALLEST_PAGE);

		if (symbol->size <= limit)
			continue;
		if (symbol->size == SYMBOL_MAX_SIZE ||
		    (i + 1 < symbols->count &&
		     !bytes_equal(kallsyms_module_of(symbol), kallsyms_module_of(symbol + 1))))
			symbol->size = limit;
	}
}

static bool finish_kallsyms(struct kallsyms *kallsyms)
{
	kallsyms->modules.suffix_mark = '\t';
	if (!symbols_finish(&kallsyms->core) || !symbols_finish(&kallsyms->modules))
		return false;
	limit_last_symbols(&kallsyms->core, false);
	limit_last_symbols(&kallsyms->modules, true);
	kallsyms->hidden = kallsyms->word_size && !kallsyms->core.count;
	return true;
}

bool kallsyms_parse(struct bytes text, struct kallsyms *kallsyms)
{
	return symbol_lines_parse(text, parse_kallsyms_line, kallsyms) &&
	       or_no_memory(finish_kallsyms(kallsyms));
}

bool kallsyms_read(int fd, bool keep_text, struct kallsyms *kallsyms)
{
	if (keep_text)
		return file_read_all(fd, &kallsyms->text) &&
		       kallsyms_parse(text_bytes(&kallsyms->text), kallsyms);
	return symbol_lines_read(fd, parse_kallsyms_line, kallsyms) &&
	       or_no_memory(finish_kallsyms(kallsyms));
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	symbols_free(&kallsyms->core);
	symbols_free(&kallsyms->modules);
	table_free(&kallsyms->module_code);
	text_free(&kallsyms->text);
}
