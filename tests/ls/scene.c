#include "scene.h"

#include <string.h>

enum { CMDLINE = 11 };

struct fake *recorded(struct fake_layout layout, const char *event, const char *const *command)
{
	struct fake *fake = fake_create(layout);
	struct blob *section = fake_feature(fake, CMDLINE);
	u32 count = 0;

	while (command[count])
		count++;
	blob_u32(section, count);
	for (; *command; command++)
		blob_sized_string(section, *command);
	FAKE_EVENT(fake, .name = event);
	FAKE_COMM(fake, .pid = 7, .name = "worker");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000);
	FAKE_SAMPLE(fake, .pid = 7, .time = 2000);
	return fake;
}

void save_plain(const char *path)
{
	fake_save(recorded((struct fake_layout){0}, "cycles", STRINGS("perf", "record")), path);
}

const char *paths_of(struct run run)
{
	char *paths = memcpy(test_alloc(run.out_size + 1), OUTPUT(run), run.out_size);

	for (size_t i = 0; i < run.out_size; i++)
		if (!paths[i])
			paths[i] = ' ';
	return paths;
}
