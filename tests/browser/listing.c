/* Moving through annotated code. */
#include <string.h>

#include "tmux.h"

static const char code[] =
	"__asm__(\".text; .type work, @function; work:"
	"nop; 1: dec %eax; call helper; jnz 1b; ret; .size work, . - work;"
	".type helper, @function; helper: cltq; jmp *work@GOTPCREL(%rip); .size helper, . - helper; .globl work\");";

enum { AT_DEC = 0x401001, AT_JNZ = 0x401008 };

static void start(void)
{
	skip_unless_x86_64();

	struct fake *fake = FAKE();

	compile_c("app", code, "-shared -nostdlib -Wl,-Ttext=0x1000");
	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_MMAP(fake, .pid = 7, .start = 0x400000, .size = 0x10000, .path = "/app");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = AT_JNZ, .period = 3);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = AT_DEC, .period = 1);
	fake_save(fake, "perf.data");
	if (strstr(ANYPERF("annotate", "--symfs", ".").err, "LLVM"))
		test_skip("LLVM is missing");
	tmux_start(100, 30, "$ANYPERF report --symfs .");
	await("q quit");
	press("a");
	await_cursor("75.00");
}

TEST(branches_and_calls_are_followed_and_retraced)
{
	start();
	press("Enter");
	await_cursor("decl");
	press("Down Enter");
	await_cursor("cltq");
	press("Enter");
	await("no known target");
	press("Down Enter");
	await_cursor("nop");
	press("Left");
	await_cursor("work@got");
	press("Left");
	await_cursor("helper");
	press("Left");
	await_cursor("jne");
	press("Left");
	await_cursor("[.] work");
	press("Enter Up Enter");
	await_cursor("cltq");
	press("q");
	await_cursor("[.] work");
	tmux_stop();
}

TEST(lines_are_found_by_heat_and_by_text)
{
	start();
	press("Tab");
	await_cursor("25.00");
	press("Tab");
	await_cursor("75.00");
	press("/ r e t Enter");
	await_cursor("retq");
	press("H");
	await_cursor("75.00");
	press("/ 3 1 m Enter");
	await("Not found");
	tmux_stop();
}
