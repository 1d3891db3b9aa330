/* A small recording that needs one file of each common kind. */
#pragma once

#include "names/probe.h"

#define KERNEL_TEXT 0xffffffff81000000
#define SCENE_FLAGS "--symfs", "root", "--kallsyms", "kallsyms"
#define SCENE_NAMES "in_app+0x0 in_lib+0x0 in_jit+0x0 in_kernel+0x0"

void write_program(const char *path, const char *function, const char *build_id);

/*
 * Writes perf.data, kallsyms, and under root/ these: /app with AN_ID, /lib.so with no build id, and
 * a JIT map.
 */
void scene_record(struct fake_layout layout);
void scene_remove_files(void);
/* Leaves only perf.data and run.data. */
void scene_pack(void);

/* Writes perf.data with one sample in the program that is mapped so. */
void record_one(struct fake_mmap mmap);

const char *manifest_of(const char *path);
/* Where `part` first occurs. */
size_t offset_of(struct bytes bytes, const char *part);

#define SCENE(...) scene_record((struct fake_layout){__VA_ARGS__})
#define RECORD_ONE(...) record_one((struct fake_mmap){__VA_ARGS__})
#define assert_shell(line) assert_status(shell(line), 0)
