#include "fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct target *target_named(const char *name)
{
	static const struct target *const all[] = {
		&target_perf_data, &target_trace_dat, &target_formats, &target_packed, &target_jit,
		&target_kallsyms,  &target_elf,	      &target_code,    &target_events,
	};

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (strcmp(all[i]->name, name) == 0)
			return all[i];
	return NULL;
}

static int first_free_descriptor(void)
{
	int fd = dup(STDERR_FILENO);

	close(fd);
	return fd;
}

size_t target_run(const struct target *target, struct bytes input)
{
	if (!input.size)
		return 0;

	unsigned way = input.data[--input.size] % target->ways;
	u8 *copy = exact_copy(input);
	int free_before = first_free_descriptor();
	size_t made = target->read((struct bytes){copy, input.size}, way);

	PROMISE(first_free_descriptor() == free_before);
	free(copy);
	return made;
}

void promise_broken(const char *promise, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, promise);
	abort();
}

bool succeeds(struct error *error)
{
	bool succeeded = !error;

	PROMISE(succeeded || *error->message);
	/* No input of this size may need more memory than there is. */
	PROMISE(error != error_no_memory());
	error_free(error);
	return succeeded;
}

size_t shown(struct text *text)
{
	size_t length = text->length;

	PROMISE(!text->failed);
	for (const char *control = "\033\a\b\r\177"; length && *control; control++)
		PROMISE(!memchr(text->data, *control, length));
	text_free(text);
	return length;
}

u8 *exact_copy(struct bytes bytes)
{
	u8 *copy = malloc(MAX(bytes.size, 1));

	PROMISE(copy);
	return memcpy(copy, bytes.data, bytes.size);
}

char *string_copy(struct bytes bytes)
{
	char *copy = strndup((const char *)bytes.data, bytes.size);

	PROMISE(copy);
	return copy;
}
