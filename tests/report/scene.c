#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL_START UINT64_C(0xffffffff81000000)

enum { FUNCTION_SIZE = 0x100, MAIN = 1, FIRST_LETTER, FIRST_NUMBERED = FIRST_LETTER + 26 };

static u64 slot_address(long slot)
{
	return KERNEL_START + (u64)slot * FUNCTION_SIZE;
}

static void write_kallsyms(void)
{
	FILE *file = fopen("kallsyms", "w");

	REQUIRE(file);
	fprintf(file, "%" PRIx64 " T _text\n", KERNEL_START);
	fprintf(file, "%" PRIx64 " T main\n", slot_address(MAIN));
	for (int i = 0; i < 26; i++)
		fprintf(file, "%" PRIx64 " T %c\n", slot_address(FIRST_LETTER + i), 'a' + i);
	for (int i = 0; i < SCENE_NUMBERED; i++)
		fprintf(file, "%" PRIx64 " T f%d\n", slot_address(FIRST_NUMBERED + i), i);
	fprintf(file, "%" PRIx64 " T _etext\n", slot_address(FIRST_NUMBERED + SCENE_NUMBERED));
	REQUIRE(fclose(file) == 0);
}

struct fake *scene_create(struct fake_layout layout, bool stacks)
{
	struct fake *fake = fake_create(layout);

	write_kallsyms();
	FAKE_EVENT(fake, .name = "cpu-clock", .max_stack = SCENE_MAX_STACK,
		   .sample_type = FAKE_USUAL_FIELDS | (stacks ? PERF_SAMPLE_CALLCHAIN : 0));
	FAKE_MMAP(fake, .kernel = true, .path = "[kernel.kallsyms]_text", .start = KERNEL_START,
		  .offset = KERNEL_START,
		  .size = FUNCTION_SIZE * (FIRST_NUMBERED + SCENE_NUMBERED));
	FAKE_COMM(fake, .pid = SCENE_PID, .name = "app");
	return fake;
}

u64 scene_address(const char *function)
{
	long slot = FIRST_LETTER + function[0] - 'a';

	if (strncmp(function, "main", 4) == 0)
		slot = MAIN;
	else if (function[1] && function[1] != ' ')
		slot = FIRST_NUMBERED + strtol(function + 1, NULL, 10);
	return slot_address(slot) + 8;
}

void scene_sample(struct fake *fake, const char *stack, struct fake_sample sample)
{
	size_t depth = count_occurrences(stack, " ") + 1;
	u64 *chain = test_alloc((depth + 1) * sizeof(*chain));

	chain[0] = PERF_CONTEXT_KERNEL;
	for (size_t i = depth; i > 0; i--, stack = strchrnul(stack, ' ') + 1)
		chain[i] = scene_address(stack);
	sample.kernel = true;
	sample.ip = chain[1];
	sample.chain = (struct fake_list){chain, depth + 1};
	sample.pid = sample.pid ? sample.pid : SCENE_PID;
	sample.time = sample.time ? sample.time : 1000;
	fake_sample(fake, sample);
}
