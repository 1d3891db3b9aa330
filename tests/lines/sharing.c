/* Units that point at the same tables. Read anew for each unit, these would take gigabytes. */
#include "lines/subject.h"
#include "support/fake.h"

enum { UNITS = 20000, FILLER_SIZE = 7, SECONDS_ALLOWED = 5 };

/*
 * Unit N has one byte of code, which is line N of the one line table. Its abbreviations begin
 * `stride` bytes after those of the unit before it, and the one that it needs comes last.
 */
static void build_program(unsigned stride)
{
	write_text("units.s",
		   formatted(".file 1 \"all.c\"; .section .debug_abbrev; code = 0x4000\n"
			     ".rept %d; .uleb128 code; .byte 0x24,0, 0,0; code = code + 1; .endr\n"
			     ".byte 1,0x11,0, 0x11,0x01, 0x12,0x0b, 0x10,0x17, 0,0, 0\n"
			     ".text; .globl main; main: unit = 0\n"
			     ".rept %d\n"
			     ".text; .loc 1 (unit + 1); 1: nop\n"
			     ".section .debug_info; .4byte 3f - 2f\n"
			     "2: .2byte 4; .4byte unit * %u; .byte 8\n"
			     ".byte 1; .8byte 1b; .byte 1; .4byte 0; 3: unit = unit + 1\n"
			     ".endr\n",
			     UNITS, UNITS, stride));
	assert_status(shell("gcc -nostdlib -static -Wl,-e,main units.s -o units"), 0);
}

/* Of one sample in each unit. */
static const char *lines_of_all_units(unsigned stride)
{
	skip_unless_x86_64();
	build_program(stride);

	struct subject subject = subject_open(".", "/units");
	struct fake *fake = FAKE(.word_size = 8);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_MMAP(fake, .pid = 1, .start = subject.text, .size = UNITS,
		  .offset = subject.text + subject.bias, .path = "/units");
	for (u64 i = 0; i < UNITS; i++)
		FAKE_SAMPLE(fake, .pid = 1, .time = 1 + i, .ip = subject.text + i);
	fake_save(fake, "perf.data");
	subject_close(&subject);

	struct command script = {
		STRINGS(anyperf_path(), "script", "-F", "ip,srcline", "--symfs=.", "--jobs=2"),
		.seconds = SECONDS_ALLOWED, .memory = MIB(512)};

	return squeezed(lines_with(OUTPUT(run_command(script)), "all.c"));
}

static const char *lines_from(int first)
{
	struct blob lines = {0};

	for (int line = first; line <= UNITS; line++) {
		const char *text = formatted("all.c:%d\n", line);

		blob_bytes(&lines, text, strlen(text));
	}
	blob_zeros(&lines, 1);
	return (const char *)lines.data;
}

TEST(a_shared_table_is_read_once)
{
	assert_text(lines_of_all_units(0), lines_from(1));
}

TEST(tables_overlap_32_deep_at_most)
{
	assert_text(lines_of_all_units(FILLER_SIZE), lines_from(UNITS - 31));
}
