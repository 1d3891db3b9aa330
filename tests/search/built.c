#include "search/built.h"

#include <stdlib.h>

void map_built(struct fake *fake, struct fake_mmap mmap)
{
	mmap.start = MAPPED_TEXT;
	mmap.size = MIB(1);
	fake_mmap(fake, mmap);
}

u64 address_of_wanted(const char *unstripped)
{
	const char *symbol = lines_with(OUTPUT(RUN("nm", unstripped)), " wanted");

	return MAPPED_TEXT + strtoull(symbol, NULL, 16);
}

void build_and_record(const char *program, const char *debug_file)
{
	struct fake *fake = PROBE_HERE(.host = "elsewhere");

	write_text(
		"app.c",
		"#include <unistd.h>\n"
		"static int wanted(void) { char c = 0; return write(1, &c, 1) + read(0, &c, 1); }\n"
		"int main(void) { return wanted(); }\n");
	assert_status(
		shell(formatted("cc -g -fPIE -pie -Wl,--build-id=0x" AN_ID " app.c -o whole &&"
				"mkdir -p $(dirname %s %s) && strip whole -o %s &&"
				"objcopy --only-keep-debug whole %s && rm whole",
				program, debug_file, program, debug_file)),
		0);
	map_built(fake, (struct fake_mmap){.pid = PID, .path = "/gone/app", .build_id = AN_ID});
	sample_user(fake, LIST(address_of_wanted(debug_file)));
}

void build_and_record_kernel(const char *vmlinux)
{
	struct fake *fake = PROBE_HERE(.host = "elsewhere");
	const u64 text = 0xffffffff85000000;

	write_text("app.c", "\nint wanted(void) { return 1; }\n");
	assert_status(
		shell(formatted(
			"mkdir -p $(dirname %s) && cc -g -c app.c && ld app.o -o %s -e wanted "
			"-Ttext=0x1000000 --defsym=_text=wanted --build-id=0x" AN_ID,
			vmlinux, vmlinux)),
		0);
	map_kernel(fake, text, 0x1000);
	fake_build_id(fake, "[kernel.kallsyms]", AN_ID, true);
	sample_kernel(fake, LIST(text));
}

void check_has_line(struct run run)
{
	assert_contains(OUTPUT(run), " wanted");
	assert_contains(run.out, "app.c:2");
}
