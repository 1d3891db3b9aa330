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

void check_has_line(struct run run)
{
	assert_contains(OUTPUT(run), " wanted");
	assert_contains(run.out, "app.c:2");
}
