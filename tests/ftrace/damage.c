/* Damage costs only what is damaged. */
#include <string.h>

#include "writer.h"

enum { PAGES = 3 };

/* CPUs 0 and 2 have three pages of one event each, numbered 0 to 2 and 20 to 22. */
static struct blob build_pages(struct dat *dat)
{
	for (u32 cpu = 0; cpu < DAT_CPUS; cpu += 2) {
		for (u32 page = 0; page < PAGES; page++) {
			ring_page(&dat->rings[0][cpu], 100 * page + cpu);
			ring_mark(&dat->rings[0][cpu], 100 * page + cpu, 1, 10 * cpu + page, 0);
		}
	}
	return dat_build(dat);
}

static struct run script_of(struct blob file, const char *fields, int status)
{
	write_file("trace.dat", file.data, file.size);

	struct run run = SCRIPT(fields);

	assert_status(run, status);
	return run;
}

TEST(a_cut_file_gives_its_whole_pages)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		struct blob file = build_pages(dat);

		file.size = dat->rings[0][2].offsets[2] + 20;

		struct run run = script_of(file, "trace", 3);

		assert_squeezed(run.out, "n=0\nn=20\nn=1\nn=21\nn=2\n");
		assert_contains(run.err, formatted("cut short at offset %zu", file.size));
		assert_contains(run.err, "5 whole samples");
		assert_lines(run.err, 1);

		/* Plain version 7 has lost which CPU is which. */
		bool knows_cpus = layout->version == 6 || layout->compression;

		assert_lines(lines_with(SCRIPT("cpu").out, knows_cpus ? "[002]" : "[-01]"),
			     knows_cpus ? 2 : 5);
	}
}

TEST(a_damaged_page_or_chunk_costs_only_itself)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		struct blob file = build_pages(dat);
		size_t offset = dat->rings[0][0].offsets[1];

		memset(file.data + offset, 0x3f, 16);

		struct run run = script_of(file, "trace", 3);

		assert_squeezed(run.out, "n=0\nn=20\nn=21\nn=2\nn=22\n");
		assert_contains(run.err, formatted("at offset %zu", offset));
	}
}

TEST(damaged_formats_keep_those_before_them)
{
	struct blob file = build_pages(dat_create(dat_layouts[2]));
	u8 *system = memmem(file.data, file.size, "sched", sizeof("sched"));

	REQUIRE(system);
	memset(system + sizeof("sched"), 0x7f, 12);

	struct run run = script_of(file, "trace", 3);

	assert_int_equal(count_occurrences(run.out, "n="), 2 * PAGES);
	assert_contains(run.err, "event formats");
}

TEST(what_cannot_be_read_is_refused_by_name)
{
	struct dat *dat = dat_create(dat_layouts[2]);
	struct blob file = build_pages(dat_create(dat_layouts[0]));
	u8 *label = memmem(file.data, file.size, "flyrecord", sizeof("flyrecord"));

	REQUIRE(label);
	memcpy(label, "latency  ", sizeof("latency  "));
	assert_contains(script_of(file, "time", 1).err, "latency tracer");
	file.data[10] = '8';
	assert_contains(script_of(file, "time", 1).err, "version '8'");
	dat_text_option(dat, 22, "text");
	assert_contains(script_of(dat_build(dat), "time", 1).err, "latency tracer");
}
