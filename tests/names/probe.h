/* Makes recordings that sample chosen addresses, and asks the command for their names. */
#pragma once

#include "names/tiny_elf.h"
#include "support/run.h"

#define AN_ID "1111111111111111111111111111111111111111"
#define ANOTHER_ID "2222222222222222222222222222222222222222"

/* Where map_program() puts the text of a tiny ELF file. */
enum { PID = 7, MAPPED_TEXT = 0x70000000 };

/* With one event. */
struct fake *probe_create(struct fake_layout layout);
/* As this machine would write it. */
struct fake *probe_create_here(struct fake_layout layout);

/* As the kernel describes a file without its build id. */
struct fake_mmap mapping_by_inode(const char *path);
/* Fills in the process and the addresses. */
void map_program(struct fake *fake, struct fake_mmap mmap);
void map_kernel(struct fake *fake, u64 text, u64 size);
void map_module(struct fake *fake, const char *path, u64 start, u64 size);

/* Adds samples, all within a second, and saves perf.data. */
void sample_user(struct fake *fake, struct fake_list addresses);
void sample_kernel(struct fake *fake, struct fake_list addresses);

/* Says that the file was written so many seconds ago. */
void set_age(const char *path, int seconds);

/* Of a run of `script -F ip,sym,symoff`: the names, with a space between them. */
const char *names_of(struct run run);

#define SCRIPT(...) ANYPERF("script", "-F", "ip,sym,symoff", ##__VA_ARGS__)
#define PROBE(...) probe_create((struct fake_layout){__VA_ARGS__})
#define PROBE_HERE(...) probe_create_here((struct fake_layout){__VA_ARGS__})
#define MAP_PROGRAM(fake, ...) map_program(fake, (struct fake_mmap){__VA_ARGS__})

#define assert_names(run, expected) assert_text(names_of(run), expected)
/* The one sample has no name, and the user is told why. */
#define assert_refused(command, reason)               \
	do {                                          \
		struct run refused = (command);       \
		assert_names(refused, "[unknown]");   \
		assert_contains(refused.err, reason); \
	} while (0)
