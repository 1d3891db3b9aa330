#include "annotate/annotate.h"
#include "support/fake.h"

#define START UINT64_C(0xffffffffc0000000)

/* The loader puts `work` at 0, `helper` at 0xb, `rare` at 0x20, and `leave` at 0x26. */
#define MODULE                                                                          \
	".macro end name\n.type \\name, @function\n.size \\name, . - \\name\n.endm\n"   \
	".file 1 \"mod.c\"\n"                                                           \
	".section .sfpr, \"ax\"\n" /* as on PowerPC, the first code section is empty */ \
	".section .text.hot, \"ax\"\n.globl helper\n"                                   \
	"work: .loc 1 10\ncall kmalloc\ncall helper\nret\nend work\n"                   \
	"helper: jmp rare\nend helper\n"                                                \
	".section .init.text, \"ax\"\nenter: .fill 64\nend enter\n"                     \
	".section .text.unlikely, \"ax\"\n.balign 32\n"                                 \
	"rare: .loc 1 20\nnop\njmp work + 5\nend rare\n"                                \
	".section .exit.text, \"ax\"\n.globl cleanup_module\ncleanup_module:\n"         \
	"leave: .loc 1 30\nnop\ncall helper\nend leave\nend cleanup_module\n"

static void record(u64 offset)
{
	struct fake *fake = FAKE();

	skip_unless_x86_64();
	write_text("mod.s", MODULE);
	assert_status(shell("mkdir -p root && cc -g -c -o root/mod.ko mod.s"), 0);
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_MMAP(fake, .kernel = true, .start = START, .size = 0x1000, .path = "/mod.ko");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true, .ip = START + offset);
	fake_save(fake, "perf.data");
}

TEST(relocations_name_the_calls)
{
	record(5);

	const char *text = squeezed(OUTPUT(ANNOTATE("work", "-M", "intel", "-n")));

	assert_contains(text, "0 : 0: call kmalloc");
	assert_contains(text, "1 : 5: call b <helper>");
}

TEST(later_sections_lie_where_the_loader_puts_them)
{
	record(0x21);

	const char *text = squeezed(OUTPUT(ANNOTATE("rare", "-n")));

	assert_contains(text, "1 : 21: jmp 5 <work+0x5>");
	assert_contains(text, "mod.c:20");
}

TEST(code_without_a_sure_place_needs_kallsyms)
{
	record(0x27);
	assert_contains(OUTPUT(ANYPERF("script", "--symfs=root", "-F", "ip,sym")), "[unknown]");
	write_text("kallsyms", "ffffffff81000000 T _text\nffffffffc0000000 t work\t[mod]\n"
			       "ffffffffc0000026 t leave\t[mod]\n");

	const char *text = squeezed(OUTPUT(ANNOTATE("leave", "-n", "--kallsyms=kallsyms")));

	assert_contains(text, "1 : 8000041: callq helper");
	assert_contains(text, "mod.c:30");
}

/* As in the kallsyms of a ppc64le machine, where virtio_blk's init code precedes its cold code. */
TEST(ppc64_keeps_init_code_among_the_rest)
{
	struct fake *fake = FAKE(.arch = "ppc64le");

	if (shell("command -v clang").status)
		test_skip("clang is not installed");
	write_text("mod.s", ".section .init.text, \"ax\"\nenter: nop\nblr\n"
			    ".section .text.unlikely, \"ax\"\nrare: nop\nnop\nblr\n");
	assert_status(
		shell("mkdir root && clang --target=powerpc64le-linux-gnu -c -o root/mod.ko mod.s"),
		0);
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_MMAP(fake, .kernel = true, .start = START, .size = 0x1000, .path = "/mod.ko");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true, .ip = START + 0x10);
	fake_save(fake, "perf.data");
	assert_contains(squeezed(OUTPUT(ANNOTATE("rare", "-n"))), "1 : 10: blr");
}
