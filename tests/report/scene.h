/* Recordings whose stacks are spelled out. Their functions are the kernel's, named by "kallsyms".
 */
#pragma once

#include "support/fake.h"
#include "support/run.h"

enum { SCENE_PID = 7, SCENE_NUMBERED = 1200, SCENE_MAX_STACK = 8000 };

/*
 * A recording of the event "cpu-clock" in the process "app". Also writes the file "kallsyms", with
 * the functions "main", "a" to "z", and "f0" and so on up to SCENE_NUMBERED.
 */
struct fake *scene_create(struct fake_layout layout, bool stacks);
u64 scene_address(const char *function);
/* `stack` is like "main a b", with the sampled function last. `pid` defaults to SCENE_PID. */
void scene_sample(struct fake *fake, const char *stack, struct fake_sample sample);

#define SCENE(stacks, ...) scene_create((struct fake_layout){__VA_ARGS__}, stacks)
#define SAMPLE(fake, stack, ...) scene_sample(fake, stack, (struct fake_sample){__VA_ARGS__})
/* The output of a report that succeeds. */
#define REPORT(...) OUTPUT(ANYPERF("report", "--kallsyms", "kallsyms", __VA_ARGS__))
