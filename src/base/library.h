/*
 * Libraries that few runs need are loaded on use, which keeps every other start fast:
 *
 *	#define FUNCTIONS(F) F(foo_open) F(foo_close)
 *	struct foo { FUNCTIONS(LIBRARY_POINTER) } foo;
 *
 *	TRY(library_load("libfoo.so.1", "libfoo1", LIBRARY_NAMES(FUNCTIONS), &foo));
 *	foo.foo_open();
 */
#pragma once

#include "base/error.h"

#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,
#define LIBRARY_NAMES(list) ((const char *const[]){list(LIBRARY_NAME) NULL})

/* Fills `pointers` with one function for each name. The library stays until the program ends. */
MUST_CHECK struct error *library_load(const char *soname, const char *package,
				      const char *const *names, void *pointers);
