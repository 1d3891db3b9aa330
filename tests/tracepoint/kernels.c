/* Every format of real kernels, whole and damaged, over payloads that are plausible or noise. */
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "tracepoint/event.h"
#include "tracepoint/kernel.h"
#include "tracepoint/program.h"

/* A copy of exact size lets AddressSanitizer see a read beyond it. */
static u8 *exact_copy(struct bytes bytes)
{
	u8 *copy = malloc(MAX(bytes.size, 1));

	REQUIRE(copy);
	return memcpy(copy, bytes.data, bytes.size);
}

static void check_print(const struct trace_format *format, struct bytes payload)
{
	u8 *copy = exact_copy(payload);
	struct text text = {0};

	payload.data = copy;
	trace_format_print(format, payload, &two_functions, &text);
	if (strstr(format->name, "_stack"))
		text.length = strcspn(text_string(&text), "\n");
	trace_format_json(format, payload, &(struct json){&text});
	assert_false(text.failed);
	assert_false(needs_escaping((struct bytes){(u8 *)text.data, text.length}));
	assert_in_range(text.length, 0, MIB(2));
	text_free(&text);
	free(copy);
}

static void check_noise(const struct trace_format *format, struct random *random)
{
	u8 noise[256];

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = (u8)(random_below(random, 2) ? random_next(random) : 0);
	check_print(format, (struct bytes){noise, sizeof(noise)});
	check_print(format, (struct bytes){noise, random_below(random, 64)});
}

static void print_all(const struct kernel *kernel)
{
	struct random random = {1};
	size_t fallen_back = 0, partial = 0;

	for (size_t i = 0; i < kernel->count; i++) {
		const struct trace_format *format;
		struct trace_formats *formats = set_of(kernel, kernel->texts[i], &format);

		REQUIRE(formats);
		check_print(format, plausible_payload(format, 8, &random));
		check_print(format, plausible_payload(format, 0, &random));
		check_noise(format, &random);
		fallen_back += trace_format_falls_back(format);
		partial += format_program(format)->is_partial;
		if (getenv("TRACE_VERBOSE") && format_program(format)->is_partial)
			printf("partial: %s\n", format->name);
		if (getenv("TRACE_VERBOSE") && trace_format_falls_back(format))
			printf("falls back: %s\n", format->name);
		trace_formats_destroy(formats);
	}
	printf("%s: %zu formats, %zu fall back, %zu lack something\n", kernel->path, kernel->count,
	       fallen_back, partial);
	assert_in_range(fallen_back, 0, kernel->count / 200);
}

TEST(every_format_prints)
{
	for_each_kernel(print_all);
}

static void damage(u8 *text, size_t size, struct random *random)
{
	static const char marks[] = "()[]{}%*.,;:?\"\\-&/<0199 \nlsp";
	size_t at = random_below(random, size), from = random_below(random, size);

	switch (random_below(random, 4)) {
	case 0:
		text[at] = (u8)random_next(random);
		break;
	case 1:
		memmove(text + at, text + from,
			random_below(random, MIN(size - MAX(at, from), 40)));
		break;
	default:
		text[at] = (u8)marks[random_below(random, sizeof(marks) - 1)];
	}
}

static void print_damaged(const struct kernel *kernel)
{
	const char *wanted = getenv("MUTATION_ROUNDS");
	u64 rounds = wanted ? strtoull(wanted, NULL, 10) : 1000;
	struct random random = {2};

	for (u64 round = 0; round < rounds; round++) {
		struct bytes text = kernel->texts[random_below(&random, kernel->count)];

		if (round % 8 == 0)
			text.size = 1 + random_below(&random, text.size);

		u8 *copy = exact_copy(text);
		const struct trace_format *format;

		for (u64 i = random_below(&random, 8); i--;)
			damage(copy, text.size, &random);

		struct trace_formats *formats =
			set_of(kernel, (struct bytes){copy, text.size}, &format);

		if (formats)
			check_noise(format, &random);
		trace_formats_destroy(formats);
		free(copy);
	}
}

TEST(damaged_formats_print_one_safe_line)
{
	for_each_kernel(print_damaged);
}
