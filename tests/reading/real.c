/* Real recordings, held against what their own machines printed. */
#include "support/run.h"

#define SAMPLED "comm,pid,tid,time,period,event,ip,sym,symoff,dso"

static const char *const machines[] = {"armhf", "s390x", "ppc64"};

static const char *script(const char *machine, const char *recording, const char *fields)
{
	const char *folder = fixture(machine);

	return OUTPUT(ANYPERF("script", "--no-inline", "-F", fields, "--symfs",
			      formatted("%s/sysroot", folder), "--kallsyms",
			      formatted("%s/kallsyms", folder), "-i",
			      formatted("%s/%s", folder, recording)));
}

static const char *own_text(const char *machine, const char *name)
{
	return read_text(fixture(formatted("%s/%s.script.txt", machine, name)));
}

static const char *edited(const char *text, const char *sed_script)
{
	write_text("text", squeezed(text));
	return OUTPUT(RUN("sed", "-E", sed_script, "text"));
}

static const char *comparable(const char *text)
{
	return edited(
		text,
		/* The machines' libraries and vdso are not kept, so neither are their symbols. */
		"s,[^ ]+ (\\((/usr|/lib|\\[vdso)[^ ]*)$,\\1,;"
		/* perf 6.1 printed the addresses of a chain relative to their file. */
		"s,^[0-9a-f]+ ,,;"
		/* It also named these functions after section marks at the same address. */
		"s,__noinstr_text_start,__do_pgm_check,; s,__kprobes_text_end,ext_int_handler,");
}

static void check_samples(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *ours = script(machines[i], formatted("%s.data", name), SAMPLED);

		assert_contains(ours, "([kernel.kallsyms])");
		assert_text(comparable(ours), comparable(own_text(machines[i], name)));
	}
}

TEST(flat)
{
	check_samples("flat");
}

/* The named frames: those of the kernel on s390x, which records no others, and all on armhf. */
TEST(frame_pointers)
{
	static const char *const kept[][2] = {{"armhf", "+0x"}, {"s390x", "([kernel.kallsyms])"}};

	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		const char *machine = kept[i][0], *part = kept[i][1];
		const char *ours =
			lines_with(comparable(script(machine, "fp.data", SAMPLED)), part);

		REQUIRE(count_lines(ours) > 100);
		assert_text(ours, lines_with(comparable(own_text(machine, "fp")), part));
	}
}

TEST(pipe_form)
{
	check_samples("pipe");
}

TEST(compressed_records)
{
	check_samples("zstd");
}

/* What precedes each sample's frames or tracepoint fields. */
static void check_headings(const char *name, const char *suffix, const char *fields)
{
	static const char keep[] = "s/(cpu-clock:u|sched:[a-z_]+):.*/\\1/; t; d";

	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *ours = script(machines[i], formatted("%s%s", name, suffix), fields);

		REQUIRE(count_lines(edited(ours, keep)) > 10);
		assert_text(edited(ours, keep), edited(own_text(machines[i], name), keep));
	}
}

TEST(samples_with_stack_copies)
{
	check_headings("dwarf", ".data.xz", "comm,pid,tid,time,period,event");
}

TEST(tracepoints_in_either_form)
{
	check_headings("sched", ".data", "comm,pid,tid,cpu,time,event");
	check_headings("pipe-sched", ".data", "comm,pid,tid,cpu,time,event");
}

TEST(counts)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *path = fixture(formatted("%s/stat.data", machines[i]));

		assert_squeezed(OUTPUT(ANYPERF("script", "-i", path)),
				own_text(machines[i], "stat"));
	}
}
