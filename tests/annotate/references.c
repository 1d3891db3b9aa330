#include "annotate/annotate.h"
#include "support/fake.h"

/* The library's code starts at this offset and address. */
enum { BASE = 0x400000, CODE = 0x1000 };

static const char *annotate_library(struct fake *fake)
{
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_MMAP(fake, .pid = 7, .start = BASE, .size = 0x2000, .path = "/lib.so");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .ip = BASE + CODE);
	fake_save(fake, "perf.data");
	return OUTPUT(ANNOTATE("work"));
}

TEST(x86_64_has_the_slots_of_its_got_named)
{
	skip_unless_x86_64();
	write_text("lib.s", "work: call *_Z4drawi@GOTPCREL(%rip)\ncall *own@GOTPCREL(%rip)\n"
			    "mov environ@GOTPCREL(%rip), %rax\njmp *_Z4drawi@GOTPCREL(%rip)\n"
			    ".size work, . - work\nown: ret\n.size own, 1\n");
	assert_status(shell("mkdir root && cc -shared -nostdlib -Wa,-mrelax-relocations=no "
			    "-Wl,--no-relax,-Ttext=0x1000 -o root/lib.so lib.s"),
		      0);

	const char *text = annotate_library(FAKE());

	assert_contains(text, "(%rip)  # draw@got\n");
	assert_contains(text, "(%rip)  # own@got\n");
	assert_contains(text, "%rax  # environ@got\n");
	assert_lacks(text, "(%rip)\n");
}

TEST(mips_has_the_functions_that_it_loads_named)
{
	if (shell("command -v clang && command -v ld.lld").status)
		test_skip("clang and lld are not installed");
	write_text("lib.s",
		   ".set noreorder\nwork: lw $25, %call16(first)($gp)\n"
		   "lw $2, %got(second)($gp)\nlw $3, %got(work)($gp)\n.size work, . - work\n");
	assert_status(
		shell("mkdir root && clang --target=mips-linux-gnu -fPIC -c lib.s && "
		      "ld.lld -shared -Ttext=0x1000 -zmax-page-size=4096 -o root/lib.so lib.o"),
		0);

	const char *text = squeezed(
		annotate_library(FAKE(.arch = "mips", .big_endian = true, .word_size = 4)));

	assert_contains(text, "($gp) # first@got\n1004");
	assert_contains(text, "($gp) # second@got\n1008");
	assert_lacks(text, "work@got");
}
