#include "names/probe.h"

#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <time.h>

struct fake *probe_create(struct fake_layout layout)
{
	struct fake *fake = fake_create(layout);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_COMM(fake, .pid = PID, .name = "app");
	return fake;
}

struct fake *probe_create_here(struct fake_layout layout)
{
	struct utsname *names = test_alloc(sizeof(*names));

	REQUIRE(uname(names) == 0);
	layout.big_endian = BYTE_ORDER == BIG_ENDIAN;
	layout.word_size = sizeof(long);
	layout.arch = names->machine;
	layout.host = layout.host ? layout.host : names->nodename;
	layout.release = layout.release ? layout.release : names->release;
	return probe_create(layout);
}

struct fake_mmap mapping_by_inode(const char *path)
{
	struct stat status;

	REQUIRE(stat(path, &status) == 0);
	return (struct fake_mmap){.path = path,
				  .major = major(status.st_dev),
				  .minor = minor(status.st_dev),
				  .inode = status.st_ino};
}

void map_program(struct fake *fake, struct fake_mmap mmap)
{
	mmap.pid = PID;
	mmap.start = MAPPED_TEXT;
	mmap.size = 0x1000;
	mmap.offset = TINY_TEXT_OFFSET;
	fake_mmap(fake, mmap);
}

void map_kernel(struct fake *fake, u64 text, u64 size)
{
	FAKE_MMAP(fake, .kernel = true, .old = true, .start = text, .size = size, .offset = text,
		  .path = "[kernel.kallsyms]_text");
}

void map_module(struct fake *fake, const char *path, u64 start, u64 size)
{
	FAKE_MMAP(fake, .kernel = true, .old = true, .start = start, .size = size, .path = path);
}

static void sample(struct fake *fake, struct fake_list addresses, bool kernel)
{
	for (size_t i = 0; i < addresses.count; i++)
		FAKE_SAMPLE(fake, .pid = PID, .time = 1000 + i, .kernel = kernel,
			    .ip = addresses.items[i]);
	fake_save(fake, "perf.data");
}

void sample_user(struct fake *fake, struct fake_list addresses)
{
	sample(fake, addresses, false);
}

void sample_kernel(struct fake *fake, struct fake_list addresses)
{
	sample(fake, addresses, true);
}

void set_age(const char *path, int seconds)
{
	struct timespec then = {.tv_sec = time(NULL) - seconds};

	REQUIRE(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0) == 0);
}

const char *names_of(struct run run)
{
	char *lines = squeezed(run.out), *rest;
	const char *names = "";

	if (run.status != 3) /* done, on a cut recording */
		assert_status(run, 0);
	for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		const char *name = strchr(line, ' ');

		REQUIRE(name);
		names = formatted("%s%s", names, *names ? name : name + 1);
	}
	return names;
}
