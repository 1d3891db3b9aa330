/*
 * Mangled names refer back to their own parts, so that 200 bytes can stand for terabytes. libiberty
 * sets no limit to that, and each of its demanglers has to be stopped in another way.
 */
#include "binary/demangle.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/cursor.h"

#define LONGEST_NAME KIB(64)

struct demangling {
	struct bytes original;
	char *symbol; /* a copy, which may be spoilt */
	struct text name;
	size_t allocated;
	jmp_buf leave;
};

/* D's demangler has no callback, but it allocates through the next two functions. */
static _Thread_local struct demangling *d_in_progress;

/* libiberty's own ends the process without memory. Leaving instead loses the pieces in hand. */
void *xrealloc(void *memory, size_t size)
{
	struct demangling *work = d_in_progress;

	/* It parses as it prints, so this makes it fail and clean up. */
	work->allocated += size;
	if (work->allocated > 16 * LONGEST_NAME)
		memset(work->symbol, '!', strlen(work->symbol));
	memory = realloc(memory, size ? size : 1);
	if (!memory) {
		work->name.failed = true;
		longjmp(work->leave, 1);
	}
	return memory;
}

void *xmalloc(size_t size)
{
	return xrealloc(NULL, size);
}

/* libiberty always prints a D function's parameters. */
static char *without_parameters(char *name)
{
	char *at = name ? strrchr(name, ')') : NULL;

	if (!at || strchr(at, '.'))
		return name;
	for (int depth = 0; at > name; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth) {
			*at = '\0';
			break;
		}
	}
	return name;
}

static bool demangle_d(struct demangling *work, bool with_parameters)
{
	d_in_progress = work;

	char *name = dlang_demangle(work->symbol, DMGL_NO_OPTS);
	bool understood = name && *work->symbol == '_';

	if (understood)
		text_put(&work->name, with_parameters ? name : without_parameters(name));
	free(name);
	return understood;
}

static void take_piece(const char *piece, size_t size, void *context)
{
	struct demangling *work = context;

	text_add(&work->name, piece, size);
	if (work->name.failed || work->name.length > LONGEST_NAME)
		longjmp(work->leave, 1);
}

/*
 * Rust's demangler counts through a binder's lifetimes even where it prints nothing. This makes the
 * letter of all that may be a binder of more than 63 invalid, unless it is part of a name or a
 * hash.
 */
static bool spoil_large_binders(char *symbol)
{
	bool found = false;

	for (char *at = symbol; symbol[1] == 'R' && (at = strchr(at + 1, 'G'));) {
		if (strchr("DF", at[-1]) && at[1] && at[1] != '_' && at[2] != '_') {
			*at = 'H';
			found = true;
		}
	}
	return found;
}

/*
 * C++'s searches a pack's whole pattern before it prints any. This turns what may expand a pack
 * into a qualifier or an operator that takes the same.
 */
static bool spoil_packs(char *symbol)
{
	static const char *const swaps[][2] = {{"Dp", "VK"}, {"sp", "ng"}, {"sZ", "ng"}};
	enum { HARMLESS_REFERENCES = 32 };
	size_t references = 0;
	bool found = false;

	for (const char *at = symbol; (at = strchr(at + 1, 'S'));)
		references++;
	for (size_t i = 0; references > HARMLESS_REFERENCES && i < COUNT_OF(swaps); i++)
		for (char *at = symbol; (at = strstr(at, swaps[i][0])); found = true)
			mempcpy(at, swaps[i][1], 2);
	return found;
}

struct scheme {
	int (*demangle)(const char *symbol, int options, demangle_callbackref take, void *context);
	/* Takes out what could run long without printing. False if there is nothing such. */
	bool (*spoil)(char *symbol);
};

static const struct scheme rust = {rust_demangle_callback, spoil_large_binders};
static const struct scheme cplusplus = {cplus_demangle_v3_callback, spoil_packs};

/* A symbol that may run long must first pass in its spoilt form, which the length limits. */
static bool demangle_in(const struct scheme *scheme, struct demangling *work, int options)
{
	if (scheme->spoil(work->symbol)) {
		if (!scheme->demangle(work->symbol, options, take_piece, work))
			return false;
		memcpy(work->symbol, work->original.data, work->original.size);
	}
	work->name.length = 0;
	return scheme->demangle(work->symbol, options, take_piece, work);
}

static bool demangle(struct demangling *work, bool with_parameters)
{
	if (setjmp(work->leave))
		return false;
	if (work->symbol[1] == 'D')
		return demangle_d(work, with_parameters);
	/* Rust's older scheme is a subset of C++'s, so it has the first turn. */
	return demangle_in(&rust, work, DMGL_NO_OPTS) ||
	       demangle_in(&cplusplus, work, with_parameters ? DMGL_PARAMS : DMGL_NO_OPTS);
}

static void append(struct text *text, struct bytes symbol, bool with_parameters)
{
	size_t start = text->length;

	text_add(text, symbol.data, symbol.size);
	text_string(text);
	if (text->failed || text->data[start] != '_')
		return;

	struct demangling work = {symbol, text->data + start};

	/* Only errno tells a lack of memory from a Rust name that is not valid. */
	errno = 0;

	bool understood = demangle(&work, with_parameters);
	struct bytes result = understood ? bytes_of(text_string(&work.name)) : symbol;

	text->failed |= work.name.failed || (!understood && errno == ENOMEM);
	text->length = start;
	text_add(text, result.data, result.size);
	text_free(&work.name);
}

void text_demangled(struct text *text, struct bytes symbol)
{
	append(text, symbol, false);
}

void text_signature(struct text *text, struct bytes symbol)
{
	append(text, symbol, true);
}
