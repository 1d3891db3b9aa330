/* Each way in which a command reads a recording, and what a run of it leaves behind. */
#pragma once

#include "support/run.h"

/* A use reads INPUT. It writes at most RESULT, which lies alone in its folder. */
#define INPUT "input"
#define RESULT_FOLDER "out"
#define RESULT RESULT_FOLDER "/result"

enum use_traits {
	READS_ALL = 1, /* it reads every record */
	NAMES = 2,     /* it looks for binaries, and takes --jobs */
	WRITES = 4,    /* a file */
	UNPACKS = 8,   /* it writes a folder */
};

struct use {
	const char *words; /* with one space between them */
	unsigned traits;
};

/* Begins with `script`, and ends with NULL words. */
extern const struct use uses[];

#define EACH_USE(use) for (const struct use *use = uses; use->words; use++)

/* The words of `flags` follow those of a use that NAMES. */
struct command use_command(const struct use *use, const char *flags);

/* One line for each file under RESULT_FOLDER, with its size and checksum. */
const char *results(void);
/* Leaves RESULT_FOLDER empty. */
void clear_results(void);

/* Points at the sysroot and kallsyms that lie beside the recording; "" without them. */
const char *flags_for(const char *path);
/* What the file holds, also if its name ends in .xz. */
struct bytes read_unwrapped(const char *path);
/* The recording with its binaries packed. Empty if it cannot be packed. */
struct bytes packed_form(struct bytes recording, const char *flags);
