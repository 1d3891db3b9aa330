/* Which files may name a program's addresses, case by case. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/files.h"
#include "names/probe.h"
#include "record/this_machine.h"

#define CACHED ".debug/.build-id/11/11111111111111111111111111111111111111/elf"

static void write_program(const char *path, const char *function, const char *build_id)
{
	TINY_ELF(path, .build_id = build_id, .all = SYMBOLS(FUNCTION(function, 0, 8)));
}

static void record(struct fake *fake, struct fake_mmap mmap)
{
	map_program(fake, mmap);
	sample_user(fake, LIST(MAPPED_TEXT));
}

#define RECORD(fake, ...) record(fake, (struct fake_mmap){__VA_ARGS__})

TEST(a_build_id_decides_wherever_it_is_recorded)
{
	for (int in_header = 0; in_header < 2; in_header++) {
		struct fake *fake = PROBE();

		if (in_header)
			fake_build_id(fake, scratch_path("app"), AN_ID, false);
		RECORD(fake, .path = scratch_path("app"), .build_id = in_header ? NULL : AN_ID);
		write_program("app", "recorded", AN_ID);
		assert_names(SCRIPT(), "recorded+0x0");
		write_program("app", "rebuilt", ANOTHER_ID);
		assert_refused(SCRIPT(), "another build id");
		write_program("app", "rebuilt", NULL);
		assert_refused(SCRIPT(), "another build id");
	}
}

static void map_as_a_guests(struct fake *fake, u32 sampled_pid)
{
	struct blob body = fake_blob(fake);
	u8 id[20];

	memset(id, 0x11, sizeof(id));
	blob_u32(&body, PID);
	blob_u32(&body, PID);
	blob_u64(&body, MAPPED_TEXT);
	blob_u64(&body, 0x1000);
	blob_u64(&body, TINY_TEXT_OFFSET);
	blob_bytes(&body, (u8[4]){sizeof(id)}, 4);
	blob_bytes(&body, id, sizeof(id));
	blob_u32(&body, PROT_READ | PROT_EXEC);
	blob_u32(&body, MAP_PRIVATE);
	blob_bytes(&body, "/app\0\0\0", 8);
	FAKE_RECORD(fake, .pid = sampled_pid, .type = PERF_RECORD_MMAP2, .body = body,
		    .misc = PERF_RECORD_MISC_GUEST_USER | PERF_RECORD_MISC_MMAP_BUILD_ID);
	sample_user(fake, LIST(MAPPED_TEXT));
}

TEST(what_perf_inject_marks_as_a_guests_mapping_is_the_hosts)
{
	write_program("root/app", "recorded", AN_ID);
	map_as_a_guests(PROBE(), PID);
	assert_names(SCRIPT("--symfs=root"), "recorded+0x0");
	map_as_a_guests(PROBE(), 0);
	assert_refused(SCRIPT("--symfs=root"), "no recorded mapping");
}

TEST(a_short_build_id_matches_its_padded_form)
{
	write_program("app", "recorded", "0123456789abcdef");
	RECORD(PROBE(), .path = scratch_path("app"),
	       .build_id = "0123456789abcdef000000000000000000000000");
	assert_names(SCRIPT(), "recorded+0x0");
}

TEST(perfs_cache_has_what_was_rebuilt)
{
	write_program("app", "rebuilt", ANOTHER_ID);
	RECORD(PROBE(), .path = scratch_path("app"), .build_id = AN_ID);
	write_program(CACHED, "misfiled", ANOTHER_ID);
	assert_refused(SCRIPT(), "another build id");
	write_program(CACHED, "recorded", AN_ID);
	assert_names(SCRIPT(), "recorded+0x0");
}

TEST(a_deleted_file_is_known_by_its_build_id_alone)
{
	const char *path = formatted("%s (deleted)", scratch_path("app"));

	write_program("app", "reinstalled", AN_ID);
	RECORD(PROBE(), .path = path, .build_id = AN_ID);
	assert_names(SCRIPT(), "reinstalled+0x0");
	RECORD(PROBE_HERE(), .path = path);
	assert_refused(SCRIPT(), "not found");
}

TEST(symfs_is_believed_unless_the_recording_contradicts_it)
{
	write_program("root/app", "given", ANOTHER_ID);
	RECORD(PROBE(), .path = "/app");
	assert_names(SCRIPT("--symfs=root"), "given+0x0");
	RECORD(PROBE(), .path = "/app", .build_id = AN_ID);
	assert_refused(SCRIPT("--symfs=root"), "another build id");
	RECORD(PROBE(.arch = "aarch64"), .path = "/app");
	assert_refused(SCRIPT("--symfs=root"), "another architecture");
}

TEST(only_regular_elf_files_are_read)
{
	REQUIRE(mkfifo("app", 0600) == 0);
	RECORD(PROBE(), .path = scratch_path("app"), .build_id = AN_ID);
	assert_refused(SCRIPT(), "not a regular file");
	REQUIRE(unlink("app") == 0);
	write_text("app", "#!/bin/sh\n");
	assert_refused(SCRIPT(), "not an ELF file");
}

TEST(unusable_options_fail)
{
	write_text("text", "hello\n");
	RECORD(PROBE(), .path = "/app");
	for (const char *const *option = STRINGS("--symfs", "--kallsyms", "--vmlinux"); *option;
	     option++) {
		assert_status(SCRIPT(*option, "missing"), 1);
		assert_status(SCRIPT(*option, "text"), 1);
		assert_contains(SCRIPT(*option, "text").err, *option);
	}
}

/* Without a build id: the same file on the same machine. */

static void write_native_program(const char *function)
{
	struct bytes vdso = this_machine_vdso();
	struct elf_file *own;

	elf_version(EV_CURRENT);
	if (!vdso.size || !(own = elf_file_in_memory((void *)vdso.data, vdso.size)))
		test_skip("no vdso tells this machine's kind of ELF file");
	TINY_ELF("app", own->big_endian, own->word_size, own->header.e_machine, .build_id = AN_ID,
		 .all = SYMBOLS(FUNCTION(function, 0, 8)));
	elf_file_close(own);
}

static struct fake_mmap by_inode(void)
{
	return mapping_by_inode(scratch_path("app"));
}

enum { BEFORE_THE_FILE = 60, AFTER_THE_FILE = -60 };

static struct run script_of(struct fake *fake, struct fake_mmap mmap, int age)
{
	record(fake, mmap);
	set_age("perf.data", age);
	return SCRIPT();
}

/* One sample a minute ago, and one in a minute. */
static void sample_around_now(struct fake *fake)
{
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = MAPPED_TEXT);
	FAKE_SAMPLE(fake, .pid = PID, .time = 120 * NS_PER_SECOND, .ip = MAPPED_TEXT);
	fake_save(fake, "perf.data");
	set_age("perf.data", -60);
}

static struct candidate describe_app(void)
{
	struct files files;
	struct candidate candidate;

	files_init(&files, NULL);
	REQUIRE(files_open_image(&files, "app", &candidate));
	files_free(&files);
	return candidate;
}

TEST(the_same_unchanged_file_needs_no_build_id)
{
	write_native_program("local");
	assert_names(script_of(PROBE_HERE(), by_inode(), AFTER_THE_FILE), "local+0x0");
	assert_names(script_of(PROBE_HERE(.form = FAKE_PIPE), by_inode(), AFTER_THE_FILE),
		     "local+0x0");
	assert_names(script_of(PROBE_HERE(.unfinished = true), by_inode(), AFTER_THE_FILE),
		     "local+0x0");
}

TEST(another_machine_or_inode_is_refused)
{
	write_native_program("local");

	struct fake_mmap other = by_inode(), old = by_inode();

	other.inode++;
	old.old = true;
	assert_refused(script_of(PROBE_HERE(.host = "elsewhere"), by_inode(), AFTER_THE_FILE),
		       "another machine");
	assert_refused(script_of(PROBE_HERE(), other, AFTER_THE_FILE), "no longer the file");
	assert_refused(script_of(PROBE_HERE(), old, AFTER_THE_FILE), "nor its inode");
}

TEST(a_reused_inode_is_told_by_its_generation)
{
	write_native_program("local");

	struct candidate candidate = describe_app();

	if (!candidate.generation)
		test_skip("this file system has no generations");

	struct fake_mmap mmap = by_inode();

	mmap.generation = candidate.generation;
	assert_names(script_of(PROBE_HERE(), mmap, AFTER_THE_FILE), "local+0x0");
	mmap.generation ^= 0x100;
	assert_refused(script_of(PROBE_HERE(), mmap, AFTER_THE_FILE), "no longer the file");
}

TEST(a_file_overwritten_in_place_is_refused)
{
	write_native_program("overwritten");
	assert_refused(script_of(PROBE_HERE(), by_inode(), BEFORE_THE_FILE), "has changed");
	set_age("app", 3600); /* as by cp -p */
	assert_refused(SCRIPT(), "has changed");
	/* Its early sample times show that this stream is not live. */
	record(PROBE_HERE(.form = FAKE_PIPE), by_inode());
	assert_refused(ANYPERF_PIPED("perf.data", "script", "-F", "ip,sym", "-i", "-"),
		       "has changed");
}

TEST(a_file_changed_during_the_recording_is_refused)
{
	struct fake *fake = PROBE_HERE();

	write_native_program("overwritten");
	map_program(fake, by_inode());
	sample_around_now(fake);
	assert_names(SCRIPT(), "[unknown] [unknown]");
	set_age("perf.data", 3 * AFTER_THE_FILE);
	assert_names(SCRIPT(), "overwritten+0x0 overwritten+0x0");
}

/* Two samples 50 ms apart, in a file that is written at once, as by cp. */
static void save_as_a_copy(u64 first_time)
{
	struct fake *fake = PROBE_HERE();

	map_program(fake, by_inode());
	for (u64 i = 0; i < 2; i++)
		FAKE_SAMPLE(fake, .pid = PID, .time = first_time + i * NS_PER_SECOND / 20,
			    .ip = MAPPED_TEXT);
	unlink("perf.data");
	fake_save(fake, "perf.data");
}

static u64 time_since_boot(void)
{
	struct timespec now;

	REQUIRE(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
	return nanoseconds_of(now);
}

TEST(a_copy_of_a_recording_is_dated_by_its_samples)
{
	u64 before = time_since_boot() - NS_PER_SECOND;

	write_native_program("local");

	int fd = open("app", O_RDONLY | O_CLOEXEC);
	u64 born = file_birth_time(fd), after = time_since_boot() + NS_PER_SECOND;

	close(fd);
	if (!born)
		test_skip("this file system has no birth times");
	usleep(100 * 1000); /* longer than the samples span */
	save_as_a_copy(before);
	assert_names(SCRIPT(), "[unknown] [unknown]");
	assert_contains(SCRIPT().err, "has changed");
	save_as_a_copy(after);
	assert_names(SCRIPT(), "local+0x0 local+0x0");
}

TEST(a_link_from_perfs_cache_is_no_change)
{
	write_native_program("local");
	set_age("app", 3600);
	write_text(CACHED, "");
	REQUIRE(unlink(CACHED) == 0 && link("app", CACHED) == 0);
	assert_names(script_of(PROBE_HERE(), by_inode(), BEFORE_THE_FILE), "local+0x0");
}

TEST(a_headers_build_id_is_not_that_of_a_file_replaced_meanwhile)
{
	struct fake *fake = PROBE_HERE();

	write_native_program("successor");

	struct fake_mmap first = by_inode();

	if (describe_app().device_varies)
		test_skip("this file system's inodes cannot be compared");
	first.inode++;
	fake_build_id(fake, first.path, AN_ID, false);
	map_program(fake, first);
	sample_around_now(fake);
	assert_names(SCRIPT(), "[unknown] [unknown]");
	assert_contains(SCRIPT().err, "replaced during the recording");
}

TEST(a_headers_build_id_may_be_of_the_hosts_file_and_not_the_containers)
{
	struct fake *fake = PROBE_HERE();

	write_native_program("on_the_host");

	struct fake_mmap contained = by_inode(), witness = mapping_by_inode(build_path("anyperf"));

	if (describe_app().device_varies)
		test_skip("this file system's inodes cannot be compared");
	contained.inode++;
	witness.pid = PID + 1;
	witness.size = 0x1000;
	fake_build_id(fake, contained.path, AN_ID, false);
	fake_mmap(fake, witness);
	map_program(fake, contained);
	sample_user(fake, LIST(MAPPED_TEXT));
	set_age("perf.data", -3600);
	copy_file("app", CACHED);
	assert_refused(SCRIPT(), "container");
	assert_lacks(OUTPUT(ANYPERF("pack", "-o", "run.data")), " elf ");
	assert_names(SCRIPT("--symbols=./app"), "on_the_host+0x0");
}

static void record_vdso(struct fake *fake, u64 offset, const char *build_id)
{
	u64 start = getauxval(AT_SYSINFO_EHDR);

	FAKE_MMAP(fake, .pid = PID, .start = start, .size = 0x10000, .path = "[vdso]",
		  .build_id = build_id);
	sample_user(fake, LIST(start + offset));
}

TEST(the_vdso_serves_only_its_own_kernel)
{
	void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
	void *function = vdso ? dlsym(vdso, "__vdso_clock_getres") : NULL;
	u64 offset = (uintptr_t)function - getauxval(AT_SYSINFO_EHDR);

	if (!function)
		test_skip("the vdso has no __vdso_clock_getres");
	record_vdso(PROBE_HERE(), offset, NULL);
	assert_contains(names_of(SCRIPT()), "clock_getres+0x0");
	record_vdso(PROBE_HERE(.release = "2.6.32"), offset, NULL);
	assert_refused(SCRIPT(), "vdso is not the recorded one");
	record_vdso(PROBE_HERE(), offset, AN_ID);
	assert_refused(SCRIPT(), "vdso is not the recorded one");
}
