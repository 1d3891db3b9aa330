/*
 * Runs programs in the test's folder, and gathers what they print:
 *
 *	struct run run = ANYPERF("script", "-i", "perf.data");
 *	assert_status(run, 0);
 *	assert_contains(run.out, "main");
 *
 * A program sees only PATH, HOME, TMPDIR and the sanitizers' options in its environment.
 */
#pragma once

#include "support/scratch.h"

struct command {
	const char *const *arguments;	/* the program first; ends with NULL */
	const char *const *environment; /* more NAME=VALUE strings; ends with NULL */
	const char *input;		/* the file on standard input; else /dev/null */
	bool piped;			/* the input arrives through a pipe */
	const char *output;		/* the device on standard output; else that is gathered */
	/* Limits, unless 0. A sanitizer or emulator gets any memory and ten times the time. */
	u64 seconds, memory, file_size;
};

struct run {
	const char *out, *err;
	size_t out_size;
	int status; /* 128 + N after signal N; 127 if the program is missing */
};

struct run run_command(struct command command);
const char *anyperf_path(void);
bool have_program(const char *name);
void skip_without(const char *program);
/* For cases that give cc code for x86-64. The test itself may be built for anything. */
void skip_unless_x86_64(void);
/* For cases that need the kernel, cc or perf to be of the build's own architecture. */
void skip_if_emulated(void);
void skip_without_mappings_past_4_gib(void);

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) run_command((struct command){.arguments = STRINGS(__VA_ARGS__)})
#define ANYPERF(...) RUN(anyperf_path(), __VA_ARGS__)
/* As `anyperf ... <path` and `cat path | anyperf ...`. */
#define ANYPERF_FROM(path, ...) \
	run_command((struct command){STRINGS(anyperf_path(), __VA_ARGS__), .input = (path)})
#define ANYPERF_PIPED(path, ...)                                                            \
	run_command((struct command){STRINGS(anyperf_path(), __VA_ARGS__), .input = (path), \
				     .piped = true})

/* Runs a line of sh, in which $ANYPERF is the built command. */
struct run shell(const char *line);

const char *check_status(struct run run, int status, const char *file, int line);

#define assert_status(run, status) ((void)check_status(run, status, __FILE__, __LINE__))
/* The standard output of a run that must have succeeded. */
#define OUTPUT(run) check_status(run, 0, __FILE__, __LINE__)

/* Builds the program or library `output` with cc; `flags` are words for the shell. */
void compile_c(const char *output, const char *source, const char *flags);
