/* The kernel's list of symbols: from memory, from a file, and as it names the scene's samples. */
#include <fcntl.h>
#include <unistd.h>

#include "binary/kallsyms.h"
#include "format/symbol_lines.h"
#include "fuzz/views.h"

enum { WAY_PARSED, WAY_READ, WAY_COPIED, WAY_PACKED, WAY_COUNT };

/* Each symbol must be found at both its ends. */
static size_t check_symbols(const struct symbols *symbols)
{
	size_t length = 0;

	VECTOR_EACH(symbols, symbol) {
		if (!symbol->size)
			continue;
		PROMISE(symbols_find(symbols, symbol->start) == symbol);
		PROMISE(symbols_find(symbols, add_saturating(symbol->start, symbol->size - 1)));
		length += symbol->name ? symbol_name(symbols, symbol).size : 0;
	}
	return length;
}

static bool load(struct bytes input, unsigned way, struct kallsyms *kallsyms)
{
	if (way == WAY_PARSED)
		return kallsyms_parse(input, kallsyms);
	if (way == WAY_COPIED) {
		kallsyms_copy(&kallsyms->text, input, NULL, NULL);
		return kallsyms_parse(text_bytes(&kallsyms->text), kallsyms);
	}
	input_write(input);

	int fd = open(INPUT_PATH, O_RDONLY | O_CLOEXEC);
	bool loaded = kallsyms_read(fd, false, kallsyms);

	close(fd);
	return loaded;
}

static size_t read_kallsyms(struct bytes input, unsigned way)
{
	struct kallsyms kallsyms = {0};

	if (way == WAY_PACKED) {
		input_pack((struct packed_entry){PACKED_KALLSYMS, "[kernel.kallsyms]"}, input);
		return view_input(VIEW_SCRIPT_SYMBOLS);
	}
	PROMISE(load(input, way, &kallsyms));

	size_t length = check_symbols(&kallsyms.core) + check_symbols(&kallsyms.modules);

	VECTOR_EACH(&kallsyms.modules, symbol)
		if (symbol->name)
			kallsyms_module_start(&kallsyms, kallsyms_module_of(symbol));
	kallsyms_free(&kallsyms);
	return length;
}

const struct target target_kallsyms = {"kallsyms", read_kallsyms, WAY_COUNT};
