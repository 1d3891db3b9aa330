/* Names of the kernel and its modules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/probe.h"

#define TEXT 0xffffffff81000000
#define MOVED 0xffffffff9a200000
#define MODULE 0xffffffffc0001000
#define TEXT_SIZE 0x3000

static const char kallsyms[] = "0000000000000000 A fixed_percpu_data\n"
			       "ffffffff81000000 T startup\n"
			       "ffffffff81000000 T _text\n"
			       "ffffffff81000100 t __do_sys_sync\n"
			       "ffffffff81000100 T __x64_sys_sync\n"
			       "ffffffff81000140 t $x\n"
			       "ffffffff81000200 T .schedule\n"
			       "ffffffff81003000 T _etext\n"
			       "ffffffff81008000 T start_kernel\n"
			       "ffffffff81009000 T _einittext\n"
			       "ffffffffc0001080 t snd_close\t[snd_hda]\n"
			       "ffffffffc0001000 t snd_open\t[snd_hda]\n"
			       "ffffffffc0010000 t ext4_read\t[ext4]\n";

static struct fake *kernel_at(u64 text)
{
	struct fake *fake = PROBE();

	write_text("kallsyms", kallsyms);
	map_kernel(fake, text, TEXT_SIZE);
	return fake;
}

TEST(kallsyms_is_moved_to_the_recorded_address)
{
	for (int moved = 0; moved < 2; moved++) {
		u64 text = moved ? MOVED : TEXT;

		sample_kernel(kernel_at(text),
			      LIST(text + 1, text + 0x150, text + 0x2fff, text + 0x3000));
		assert_names(SCRIPT("--kallsyms=kallsyms"),
			     "startup+0x1 __x64_sys_sync+0x50 .schedule+0x2dff [unknown]");
	}
}

TEST(kallsyms_may_have_crlf_or_come_through_a_pipe)
{
	sample_kernel(kernel_at(TEXT), LIST(TEXT + 0x204));
	assert_names(shell("sed 's/$/\\r/' kallsyms | "
			   "$ANYPERF script -i perf.data -F ip,sym,symoff --kallsyms=/dev/stdin"),
		     ".schedule+0x4");
}

TEST(blanks_after_a_name_are_not_part_of_it)
{
	sample_kernel(kernel_at(TEXT), LIST(TEXT + 0x204));
	assert_status(shell("sed -i 's/$/  /' kallsyms"), 0);
	assert_names(SCRIPT("--kallsyms=kallsyms"), ".schedule+0x4");
}

TEST(a_cut_line_names_nothing)
{
	sample_kernel(kernel_at(TEXT), LIST(TEXT + 0x104, TEXT + 0x204));
	write_file("kallsyms", kallsyms, (size_t)(strstr(kallsyms, "edule") - kallsyms));
	assert_names(SCRIPT("--kallsyms=kallsyms"), "__x64_sys_sync+0x4 [unknown]");
	write_file("kallsyms", kallsyms, (size_t)(strstr(kallsyms, "200 T") - kallsyms));
	assert_names(SCRIPT("--kallsyms=kallsyms"), "[unknown] [unknown]");
}

TEST(hidden_addresses_are_said_to_be)
{
	sample_kernel(kernel_at(TEXT), LIST(TEXT));
	write_text("kallsyms", "0000000000000000 T _text\n0000000000000000 T schedule\n");
	assert_refused(SCRIPT("--kallsyms=kallsyms"), "kptr_restrict");
}

TEST(kallsyms_of_another_kernel_is_refused)
{
	struct fake *shorter = PROBE(), *narrow = PROBE(.word_size = 4);

	sample_kernel(kernel_at(TEXT + 0x40), LIST(TEXT + 0x200));
	assert_refused(SCRIPT("--kallsyms=kallsyms"), "layout");
	map_kernel(shorter, TEXT, TEXT_SIZE - 0x10);
	sample_kernel(shorter, LIST(TEXT));
	assert_refused(SCRIPT("--kallsyms=kallsyms"), "layout");
	map_kernel(narrow, 0xc0000000, TEXT_SIZE);
	sample_kernel(narrow, LIST(0xc0000000));
	assert_refused(SCRIPT("--kallsyms=kallsyms"), "another architecture");
}

TEST(modules_are_printed_as_in_perf)
{
	struct fake *fake = kernel_at(TEXT);

	map_module(fake, "/lib/modules/snd-hda.ko.xz", MODULE, 0x2000);
	sample_kernel(fake, LIST(MODULE + 0x84, 0xffffffffc0010004));
	assert_squeezed(OUTPUT(ANYPERF("script", "-F", "ip,sym,dso", "--kallsyms=kallsyms")),
			"ffffffffc0001084 snd_close (/lib/modules/snd-hda.ko.xz)\n"
			"ffffffffc0010004 ext4_read ([ext4])\n");
	assert_contains(OUTPUT(ANYPERF("report", "--sort=dso", "--kallsyms=kallsyms")),
			"[snd_hda]");
}

TEST(a_module_needs_the_same_load_address)
{
	struct fake *fake = kernel_at(MOVED);

	map_module(fake, "[snd_hda]", MODULE - 0x1000, 0x3000);
	sample_kernel(fake, LIST(MODULE + 4));
	assert_refused(SCRIPT("--kallsyms=kallsyms"), "another address");
	/* The list is from another boot, so what it has at this address says nothing. */
	sample_kernel(kernel_at(MOVED), LIST(MODULE + 4));
	assert_names(SCRIPT("--kallsyms=kallsyms"), "[unknown]");
}

TEST(a_module_is_named_from_its_file)
{
	struct fake *fake = kernel_at(TEXT);

	TINY_ELF("root/lib/x.ko", .type = ET_REL, .all = SYMBOLS(FUNCTION("x_probe", 0x10, 8)));
	map_module(fake, "/lib/x.ko", MODULE, 0x1000);
	sample_kernel(fake, LIST(MODULE + 0x14));
	assert_names(SCRIPT("--symfs=root"), "x_probe+0x4");
}

TEST(vmlinux_is_moved_and_verified)
{
	struct fake *fake = kernel_at(MOVED);

	TINY_ELF("vmlinux", .type = ET_EXEC, .text = TEXT, .build_id = AN_ID,
		 .all = SYMBOLS({"_text", TEXT}, FUNCTION("schedule", TEXT + 0x200, 0x20)));
	sample_kernel(fake, LIST(MOVED + 0x208));
	assert_names(SCRIPT("--vmlinux=vmlinux"), "schedule+0x8");
	fake_build_id(fake, "[kernel.kallsyms]", ANOTHER_ID, true);
	fake_save(fake, "perf.data");
	assert_refused(SCRIPT("--vmlinux=vmlinux"), "another build id");
}

TEST(perfs_cache_has_kallsyms_by_build_id)
{
	struct fake *fake = kernel_at(MOVED);

	write_text(".debug/.build-id/11/11111111111111111111111111111111111111/kallsyms", kallsyms);
	fake_build_id(fake, "[kernel.kallsyms]", AN_ID, true);
	sample_kernel(fake, LIST(MOVED + 0x208));
	assert_names(SCRIPT(), ".schedule+0x8");
}

TEST(a_bpf_program_is_named_by_its_record)
{
	struct fake *fake = kernel_at(TEXT);
	struct blob body = fake_blob(fake);

	blob_u64(&body, MODULE);
	blob_u32(&body, 0x40);
	blob_u16(&body, PERF_RECORD_KSYMBOL_TYPE_BPF);
	blob_u16(&body, 0);
	blob_string(&body, "bpf_prog_filter");
	FAKE_RECORD(fake, .type = PERF_RECORD_KSYMBOL, .body = body);
	sample_kernel(fake, LIST(MODULE + 0x3f, MODULE + 0x40));
	assert_names(SCRIPT(), "bpf_prog_filter+0x3f [unknown]");
}

static u64 running_address(const char *name)
{
	const char *line = shell(formatted("grep -m1 ' T %s$' /proc/kallsyms", name)).out;
	u64 address = strtoull(line, NULL, 16);

	if (!address)
		test_skip("/proc/kallsyms does not show the addresses needed");
	return address;
}

static struct run script_of_running(struct fake *fake, u64 slide)
{
	u64 text = running_address("_text") + slide;

	map_kernel(fake, text, -text - 1);
	sample_kernel(fake, LIST(running_address("vfs_read") + slide));
	return SCRIPT();
}

TEST(the_running_kernel_names_only_its_own_recordings)
{
	struct fake *other_build = PROBE_HERE();

	assert_names(script_of_running(PROBE_HERE(), 0), "vfs_read+0x0");
	assert_names(script_of_running(PROBE_HERE(), 0x200000), "vfs_read+0x0");
	assert_refused(script_of_running(PROBE_HERE(.host = "elsewhere"), 0), "does not run");
	assert_refused(script_of_running(PROBE_HERE(.release = "3.4.0"), 0), "does not run");
	skip_if_emulated(); /* the kernel's notes may be in the other byte order */
	if (access("/sys/kernel/notes", R_OK) < 0)
		test_skip("the kernel's build id cannot be read");
	fake_build_id(other_build, "[kernel.kallsyms]", AN_ID, true);
	assert_refused(script_of_running(other_build, 0), "does not run");
}

static struct fake *killed_after_mapping(u64 inode_error)
{
	struct fake *fake = PROBE_HERE(.unfinished = true);
	struct fake_mmap mmap = mapping_by_inode(build_path("anyperf"));

	mmap.inode += inode_error;
	map_program(fake, mmap);
	return fake;
}

TEST(without_a_header_an_address_and_an_inode_stand_for_the_machine)
{
	assert_names(script_of_running(killed_after_mapping(0), 0), "vfs_read+0x0");
	assert_refused(script_of_running(killed_after_mapping(0), 0x200000), "does not run");
	assert_refused(script_of_running(killed_after_mapping(1), 0), "does not run");
}
