#include "annotate/annotate.h"
#include "support/fake.h"
#include "support/run.h"

enum { BASE = 0x400000, SPIN = 0x401000, START = 0x401020 };

/* Offsets in `spin`: 0 nop, 1 call, 6 jne, 8 ret. */
#define PROGRAM                                                                                       \
	".file 0 \"src/app.c\"\n.file 1 \"src/app.c\"\n.text\n.globl _start\n.type spin, @function\n" \
	"spin:\n.loc 1 1\nnop\n.loc 1 2\ncall _start\njne spin\nret\n.size spin, 9\n"                 \
	".org 0x20\n.type _start, @function\n_start: ret\n.size _start, 1\n"

static struct fake *build(u64 more_fields)
{
	struct fake *fake = FAKE();

	skip_unless_x86_64();
	write_text("src/app.c", "first();\nsecond(\"\033[2J\");\n");
	write_text("app.s", PROGRAM);
	assert_status(
		shell("touch -d 2001-01-01 src/app.c && mkdir root && "
		      "cc -g -nostdlib -static -no-pie -Wl,-Ttext=0x401000 -o root/app app.s"),
		0);
	FAKE_EVENT(fake, .name = "cycles", .sample_type = FAKE_USUAL_FIELDS | more_fields);
	FAKE_MMAP(fake, .pid = 7, .start = BASE, .size = 0x2000, .path = "/app");
	return fake;
}

static void record(void)
{
	struct fake *fake = build(0);

	for (u64 i = 0; i < 4; i++)
		FAKE_SAMPLE(fake, .pid = 7, .time = 10 + i, .ip = i ? SPIN + 6 : SPIN);
	FAKE_SAMPLE(fake, .pid = 7, .time = 20, .ip = START);
	fake_save(fake, "perf.data");
}

TEST(samples_fall_on_their_instructions)
{
	record();

	const char *text = squeezed(OUTPUT(ANNOTATE("-n", "spin")));

	assert_contains(text, "1 : 401000: nop");
	assert_contains(text, "401020 <_start>");
	assert_contains(text, "3 : 401006: jne 401000 <spin> ↑");
	assert_contains(squeezed(OUTPUT(ANNOTATE("spin"))), "75.00 3 401006 └─ ↑ jne 401000");
	assert_lacks(OUTPUT(ANNOTATE("spin", "--percent-limit=50")), "nop");
}

TEST(several_files_add_up)
{
	record();
	copy_file("perf.data", "other.data");
	assert_contains(squeezed(OUTPUT(ANNOTATE("-n", "spin", "perf.data", "other.data"))),
			"6 : 401006:");
}

TEST(without_source_lines_are_still_ranked_on_request)
{
	record();
	assert_lacks(OUTPUT(ANNOTATE("spin", "--no-source")), "app.c");
	assert_contains(OUTPUT(ANNOTATE("spin", "--no-source", "-l")), "app.c:2");
	assert_contains(OUTPUT(ANNOTATE("spin", "--no-source", "--json")), "app.c");
}

TEST(source_stays_text_and_is_flagged_when_newer)
{
	record();

	const char *text = OUTPUT(ANNOTATE("spin"));

	assert_contains(text, "second(\"\\x1b[2J\");");
	assert_lacks(text, "newer");
	assert_status(shell("touch -d tomorrow src/app.c"), 0);
	assert_contains(OUTPUT(ANNOTATE("spin")), "is newer than the binary");
	assert_status(ANYPERF("pack", "--symfs=root", "--sources", "-o", "packed.data"), 0);
	assert_contains(OUTPUT(ANYPERF("annotate", "spin", "packed.data")), "when it was packed");
}

TEST(moved_sources_are_found)
{
	record();
	assert_status(shell("mv src moved"), 0);
	assert_contains(OUTPUT(ANNOTATE("spin")), "app.c is missing");
	assert_contains(OUTPUT(shell("$ANYPERF annotate spin --symfs=root "
				     "--source-map \"$(pwd -P)/src=moved\"")),
			"first();");
}

TEST(branch_stacks_are_counted)
{
	static const struct fake_branch branches[] = {{SPIN + 6, SPIN, true}, {SPIN + 6, SPIN}};
	struct fake *fake = build(PERF_SAMPLE_BRANCH_STACK);

	FAKE_SAMPLE(fake, .pid = 7, .time = 9, .ip = SPIN, .branches = branches, .branch_count = 2);
	fake_save(fake, "perf.data");
	assert_contains(OUTPUT(ANNOTATE("-n", "spin")), "↑  # taken 2, mispredicted 1");
}

TEST(a_missing_binary_is_said_to_be_missing)
{
	record();

	struct run run = ANYPERF("annotate", "spin");

	assert_status(run, 1);
	assert_contains(run.err, "/app is missing");
}

TEST(a_stripped_binary_is_said_to_be_stripped)
{
	record();
	assert_status(RUN("strip", "root/app"), 0);
	assert_contains(ANNOTATE("spin").err, "/app lacks names: the file is stripped");
}

TEST(a_refused_vmlinux_is_explained)
{
	const u64 start = 0xffffffff81000000;
	struct fake *fake = build(0);

	write_text(
		"kallsyms",
		"ffffffff81000000 T _text\nffffffff81000010 T tick\nffffffff81001000 T _etext\n");
	FAKE_MMAP(fake, .kernel = true, .start = start, .size = 0x1000, .offset = start,
		  .path = "[kernel.kallsyms]_text");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true, .ip = start + 0x10);
	fake_save(fake, "perf.data");
	assert_contains(ANNOTATE("tick", "--kallsyms=kallsyms").err, "give its vmlinux");
	assert_contains(ANNOTATE("tick", "--kallsyms=kallsyms", "-k", "root/app").err,
			"root/app does not have the layout of the recorded kernel");
}

TEST(an_ambiguous_name_lists_its_candidates)
{
	struct fake *fake = build(0);

	assert_status(shell("cc -nostdlib -static -no-pie -Wl,-Ttext=0x401000,--build-id=0x1234 "
			    "-o root/other app.s"),
		      0);
	FAKE_MMAP(fake, .pid = 8, .start = BASE, .size = 0x2000, .path = "/other");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .ip = SPIN, .period = 3);
	FAKE_SAMPLE(fake, .pid = 8, .time = 2, .ip = SPIN, .period = 1);
	fake_save(fake, "perf.data");
	assert_status(ANNOTATE("spin"), 1);
	assert_contains(ANNOTATE("spin").err, "25.00%  spin#2 is spin at offset 0x1000 of /other");
	assert_contains(OUTPUT(ANNOTATE("spin#2")), "spin in /other");
	assert_contains(OUTPUT(ANNOTATE("spin", "-d", "app")), "spin in /app");
}

TEST(a_checksum_counts_for_more_than_a_time)
{
	record();
	assert_status(shell("sed -i \"1,2s/$/ md5 0x$(md5sum <src/app.c | cut -c-32)/\" app.s && "
			    "cc -gdwarf-5 -nostdlib -static -no-pie -Wl,-Ttext=0x401000 "
			    "-o root/app app.s && touch -d tomorrow src/app.c"),
		      0);
	assert_lacks(OUTPUT(ANNOTATE("spin")), "changed?");
	assert_status(shell("echo >>src/app.c && touch -d 2001-01-01 src/app.c"), 0);
	assert_contains(OUTPUT(ANNOTATE("spin")), "its checksum differs");
}

TEST(a_moved_kernel_is_listed_from_vmlinux_with_its_variables)
{
	const u64 start = 0xffffffff9a000000;
	struct fake *fake = build(0);

	write_text("k.s", ".type _text, @function\n_text: ret\n.size _text, 1\n"
			  ".type tick, @function\ntick: incl jiffies(%rip)\nret\n.size tick, 7\n"
			  ".data\n.type jiffies, @object\njiffies: .long 0\n.size jiffies, 4\n");
	assert_status(shell("cc -nostdlib -static -no-pie -Wl,-e0,-Ttext=0x401000 -o vmlinux k.s"),
		      0);
	FAKE_MMAP(fake, .kernel = true, .start = start, .size = 0x1000, .offset = start,
		  .path = "[kernel.kallsyms]_text");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true, .ip = start + 7);
	fake_save(fake, "perf.data");
	assert_contains(squeezed(OUTPUT(ANNOTATE("tick", "-nk", "vmlinux"))), "1 : 401007: ret");
	assert_contains(OUTPUT(ANNOTATE("tick", "-k", "vmlinux")), "(%rip)  # jiffies\n");
	assert_contains(OUTPUT(ANNOTATE("tick", "-k", "vmlinux", "-Mintel")), "]  # jiffies\n");
}

TEST(without_llvm_the_package_is_named_and_other_commands_work)
{
	record();
	/* An empty file stands in for each version that could be installed. */
	assert_status(shell("mkdir lib && touch empty.so && "
			    "for v in $(seq 14 40); do ln -s ../empty.so lib/libLLVM-$v.so.1 && "
			    "ln -s ../empty.so lib/libLLVM.so.$v.1; done"),
		      0);

	struct run run = shell("LD_LIBRARY_PATH=lib $ANYPERF annotate --symfs=root spin");

	assert_status(run, 1);
	assert_contains(run.err, "install the package libllvm");
	assert_contains(OUTPUT(shell("LD_LIBRARY_PATH=lib $ANYPERF report --symfs=root")), "spin");
}
