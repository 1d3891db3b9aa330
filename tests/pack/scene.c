#include "pack/scene.h"

#include <string.h>

void write_program(const char *path, const char *function, const char *build_id)
{
	TINY_ELF(path, .build_id = build_id, .all = SYMBOLS(FUNCTION(function, 0, 8)));
}

void scene_record(struct fake_layout layout)
{
	enum { LIBRARY = 0x60000000, GENERATED = 0x50000000 };
	struct fake *fake = probe_create(layout);

	write_program("root/app", "in_app", AN_ID);
	write_program("root/lib.so", "in_lib", NULL);
	write_text("root/tmp/perf-7.map", "50000000 10 in_jit\n");
	write_text(
		"kallsyms",
		"ffffffff81000000 T _text\nffffffff81000100 T in_kernel\nffffffff81001000 T _etext\n");
	map_kernel(fake, KERNEL_TEXT, 0x1000);
	MAP_PROGRAM(fake, .path = "/app", .build_id = AN_ID);
	FAKE_MMAP(fake, .pid = PID, .start = LIBRARY, .size = 0x1000, .offset = TINY_TEXT_OFFSET,
		  .path = "/lib.so", .inode = 5);
	FAKE_MMAP(fake, .pid = PID, .start = GENERATED, .size = 0x1000, .path = "//anon");
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = MAPPED_TEXT);
	FAKE_SAMPLE(fake, .pid = PID, .time = 2, .ip = LIBRARY);
	FAKE_SAMPLE(fake, .pid = PID, .time = 3, .ip = GENERATED);
	sample_kernel(fake, LIST(KERNEL_TEXT + 0x100));
}

void scene_remove_files(void)
{
	assert_shell("rm -r root kallsyms");
}

void scene_pack(void)
{
	SCENE();
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);
	scene_remove_files();
}

void record_one(struct fake_mmap mmap)
{
	struct fake *fake = PROBE();

	map_program(fake, mmap);
	sample_user(fake, LIST(MAPPED_TEXT));
}

const char *manifest_of(const char *path)
{
	return OUTPUT(RUN("unzip", "-p", path, "manifest"));
}

size_t offset_of(struct bytes bytes, const char *part)
{
	const u8 *found = memmem(bytes.data, bytes.size, part, strlen(part));

	REQUIRE(found);
	return (size_t)(found - bytes.data);
}
