/* How script and report show inlined functions and lines. */
#include "lines/subject.h"
#include "support/fake.h"

#define KERNEL 0xffffffff81000000
#define MOVED 0xffffffff9a200000
#define MODULE 0xffffffffc0001000

enum { PID = 7, MAPPED = 0x70000000, MAPPED_SIZE = 0x100000 };

static struct fake *begin_recording(void)
{
	struct fake *fake = FAKE(.word_size = sizeof(long), .arch = "");

	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	FAKE_COMM(fake, .pid = PID, .name = "app");
	return fake;
}

/* One sample at the marker. With `as_caller`, one at no known place, called from just there. */
static void record_program(const char *symbols, bool as_caller)
{
	struct subject subject = subject_open(".", "/sample");
	u64 marker = MAPPED + subject.bias + address_of_symbol(symbols, "marker");
	struct fake *fake = begin_recording();

	subject_close(&subject);
	FAKE_MMAP(fake, .pid = PID, .start = MAPPED, .size = MAPPED_SIZE, .path = "/sample");
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = as_caller ? 0x10 : marker,
		    .chain = as_caller ? LIST(PERF_CONTEXT_USER, 0x10, marker + 2)
				       : LIST(PERF_CONTEXT_USER, marker));
	fake_save(fake, "perf.data");
}

/* Without the addresses. */
static const char *script(const char *flags)
{
	return OUTPUT(shell(formatted(
		"$ANYPERF script --symfs=. %s >out && sed -E 's/^\\s+[0-9a-f]+ //' out", flags)));
}

static const char *report(const char *flags)
{
	return OUTPUT(shell(formatted("$ANYPERF report --symfs=. -q %s", flags)));
}

static const char *with_lines(const char *function)
{
	return formatted(
		"inner\nsample.c:4 (inlined)\nouter\nsample.c:8 (inlined)\n%s\nsample.c:12\n",
		function);
}

TEST(script_shows_inlined_functions_by_default)
{
	build_c_sample("gcc");
	record_program("sample", false);
	assert_squeezed(script("-F ip,sym,dso"),
			"inner (inlined)\nouter (inlined)\nmain (/sample)\n");
	assert_squeezed(script("-F ip,sym --no-inline"), "main\n");
	assert_squeezed(script("-F ip,sym,srcline"), with_lines("main"));
	assert_squeezed(script("-F ip,sym,srcline --no-inline"), "main\nsample.c:4\n");
	assert_contains(script("-F ip,sym,srcline --json"),
			formatted("\"%s\"", scratch_path("sample.c")));
}

TEST(a_return_address_stands_for_its_call)
{
	build_c_sample("gcc");
	record_program("sample", true);
	assert_contains(squeezed(script("-F ip,sym,srcline")), with_lines("main"));
}

TEST(report_sorts_by_line_and_file)
{
	build_c_sample("gcc");
	record_program("sample", false);
	assert_squeezed(report("--no-children -g none --sort srcline,srcfile,sym"),
			"100.00% sample.c:4 sample.c [.] main\n");
	assert_contains(report("--no-children -g folded,caller --sort sym"), "main;outer");
	assert_contains(report("-g none --sort sym"), "inner (inlined)");
	assert_lacks(report("--no-inline"), "inner");
}

TEST(embedded_symbols_name_a_stripped_program)
{
	build_c_sample("gcc");
	assert_status(shell("mv sample plain && strip plain -o sample"), 0);
	record_program("plain", false);
	assert_squeezed(script("-F ip,sym"), "[unknown]\n");
	assert_status(shell("objcopy --only-keep-debug plain mini && strip -g mini && xz mini && "
			    "objcopy --add-section .gnu_debugdata=mini.xz sample"),
		      0);
	assert_squeezed(script("-F ip,sym"), "main\n");
}

static void record_kernel(const char *module, u64 address)
{
	struct fake *fake = begin_recording();

	FAKE_MMAP(fake, .kernel = true, .old = true, .start = MOVED, .size = MAPPED_SIZE,
		  .offset = MOVED, .path = "[kernel.kallsyms]_text");
	FAKE_MMAP(fake, .kernel = true, .old = true, .start = MODULE, .size = MAPPED_SIZE,
		  .path = module);
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .kernel = true, .ip = address,
		    .chain = LIST(PERF_CONTEXT_KERNEL, address));
	fake_save(fake, "perf.data");
}

TEST(a_module_has_lines_whatever_names_it)
{
	if (sizeof(long) != 8)
		test_skip("the addresses are those of a 64-bit kernel");
	build_module("gcc", "ld");
	record_kernel("/sample.ko", MODULE + address_of_symbol("sample.ko", "marker"));
	assert_squeezed(script("-F ip,sym,srcline"), with_lines("probe"));
	write_text("kallsyms", "ffffffff9a200000 T _text\n"
			       "ffffffff9a300000 T _etext\n"
			       "ffffffffc0001000 t listed\t[sample]\n");
	assert_squeezed(script("-F ip,sym,srcline --kallsyms=kallsyms"), with_lines("listed"));
}

TEST(a_moved_kernel_has_lines)
{
	if (sizeof(long) != 8)
		test_skip("the addresses are those of a 64-bit kernel");
	write_text("layout",
		   "SECTIONS { . = 0xffffffff81000000; .text : { _text = .; *(.text*) } }");
	build_c_sample("gcc -nostdlib -static -T layout -Wl,--build-id=none");
	record_kernel("[other]", address_of_symbol("sample", "marker") - KERNEL + MOVED);
	assert_squeezed(script("-F ip,sym,srcline --vmlinux=sample"), with_lines("main"));
}
