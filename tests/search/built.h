/* A real program, split into a stripped file and a debug file, and a recording of it. */
#pragma once

#include "names/probe.h"

/*
 * Leaves app.c, PROGRAM and DEBUG_FILE, and a perf.data with one sample in `wanted`, at app.c:2.
 * The program has the build id AN_ID, and was recorded at a path that does not exist.
 */
void build_and_record(const char *program, const char *debug_file);

/* The same for a kernel that is not stripped, and was loaded elsewhere than it was linked. */
void build_and_record_kernel(const char *vmlinux);

/* A mapping of the whole program, and the address that `wanted` has in it. */
void map_built(struct fake *fake, struct fake_mmap mmap);
u64 address_of_wanted(const char *unstripped);

#define LINES(...) ANYPERF("script", "-F", "ip,sym,srcline", ##__VA_ARGS__)

void check_has_line(struct run run);
