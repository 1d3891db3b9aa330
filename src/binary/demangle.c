#include "binary/demangle.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>

/*
 * libiberty's D demangler allocates through these two, and libiberty's own end the process when
 * memory runs out. Ours leave the demangler instead, at the price of the pieces it held.
 */
static _Thread_local jmp_buf *out_of_memory;

void *xrealloc(void *memory, size_t size)
{
	memory = realloc(memory, size ? size : 1);
	if (!memory)
		longjmp(*out_of_memory, 1);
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

static char *demangle_d(const char *symbol, bool *failed)
{
	jmp_buf back;
	char *volatile name = NULL;

	out_of_memory = &back;
	if (setjmp(back))
		*failed = true;
	else
		name = dlang_demangle(symbol, DMGL_NO_OPTS);
	out_of_memory = NULL;
	return name;
}

static char *demangle(const char *symbol, bool with_parameters, bool *failed)
{
	if (symbol[0] != '_')
		return NULL;
	if (symbol[1] == 'D') {
		char *name = demangle_d(symbol, failed);

		return with_parameters ? name : without_parameters(name);
	}

	/* Rust's older scheme is a subset of C++'s, so it has the first turn. */
	char *name = rust_demangle(symbol, DMGL_NO_OPTS);

	return name || errno == ENOMEM
		       ? name
		       : cplus_demangle_v3(symbol, with_parameters ? DMGL_PARAMS : DMGL_NO_OPTS);
}

static void append(struct text *text, struct bytes symbol, bool with_parameters)
{
	size_t start = text->length;

	text_add(text, symbol.data, symbol.size);

	const char *whole = text_string(text);

	/* Only errno tells a lack of memory from a name that is not mangled. */
	errno = 0;

	char *name = text->failed ? NULL : demangle(whole + start, with_parameters, &text->failed);

	text->failed |= !name && errno == ENOMEM;
	if (name) {
		text->length = start;
		text_put(text, name);
	}
	free(name);
}

void text_demangled(struct text *text, struct bytes symbol)
{
	append(text, symbol, false);
}

void text_signature(struct text *text, struct bytes symbol)
{
	append(text, symbol, true);
}
