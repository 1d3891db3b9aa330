/* The kernel's symbols, from the lines of a kallsyms. */
#pragma once

#include "base/cursor.h"
#include "base/table.h"
#include "base/text.h"
#include "binary/symbols.h"

enum { SMALLEST_PAGE = 4096 };

/* The addresses that a kernel's layout is known by; 0 where the list lacks one. */
enum landmark { LANDMARK_TEXT, LANDMARK_STEXT, LANDMARK_ETEXT, LANDMARK_EDATA, LANDMARK_COUNT };

struct kallsyms {
	struct symbols core;
	struct symbols modules;	  /* their names go on with a tab and "[module]" */
	struct table module_code; /* see kallsyms_module_start() */
	u64 landmarks[LANDMARK_COUNT];
	u8 word_size;
	bool hidden;	  /* it had lines, but every address was zero */
	struct text text; /* as it was read, if that was asked for */
};

/* These give false with errno. What they fill starts out zeroed, and must be freed either way. */
MUST_CHECK bool kallsyms_read(int fd, bool keep_text, struct kallsyms *kallsyms);
MUST_CHECK bool kallsyms_parse(struct bytes text, struct kallsyms *kallsyms);
void kallsyms_free(struct kallsyms *kallsyms);

/* The address of "_text" or another landmark; 0 for any other name. */
u64 kallsyms_landmark(const struct kallsyms *kallsyms, const char *name);
/* The address of the first function of "[module]", or 0. */
u64 kallsyms_module_start(const struct kallsyms *kallsyms, struct bytes module);
/* "[module]", for one of `modules`. */
struct bytes kallsyms_module_of(const struct symbol *symbol);
