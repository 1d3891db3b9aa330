/* Everything that a sound trace.dat can hold, in every layout. */
#include "writer.h"

enum { PADDING = 29, TIME_STAMP = 31 };
enum { DATE = 1, UNAME = 5, OFFSET = 7, VERSION = 9, TIME_SHIFT = 12, TSC2NSEC = 14 };

TEST(cpus_and_instances_merge_by_time)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		ring_mark(&dat->rings[0][2], 10, 1, 1, 0);
		ring_mark(&dat->rings[1][1], 20, 2, 2, 0);
		ring_mark(&dat->rings[0][0], 30, 0, 3, 200);
		ring_mark(&dat->rings[0][2], 7000000040, 9, 4, 0);
		ring_event(&dat->rings[0][0], 8000000000, 0x777, 1, dat_blob(dat));
		dat_text_option(dat, 999, "an option of the future");
		dat_write(dat);
		assert_squeezed(OUTPUT(SCRIPT("comm,tid,cpu,time,event,trace")),
				"alpha 1 [002] 0.000000010: test:mark: n=1\n"
				"two words 2 [001] 0.000000020: side/test:mark: n=2\n"
				"swapper 0 [000] 0.000000030: test:mark: n=3\n"
				":9 9 [002] 7.000000040: test:mark: n=4\n"
				"alpha 1 [000] 8.000000000: tracepoint/config=0x777/:\n");
		assert_lines(OUTPUT(ANYPERF("evlist", "trace.dat")), 3);
	}
}

TEST(padding_and_absolute_stamps)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		struct dat_ring *ring = &dat->rings[0][0];

		ring_mark(ring, 100, 1, 1, 0);
		ring_control(ring, PADDING, 5, 4);
		ring_mark(ring, 110, 1, 2, 0);
		ring_control(ring, TIME_STAMP, 7, 8);
		ring_mark(ring, 111, 1, 3, 0);
		ring_control(ring, PADDING, 0, 0xffffffff);
		ring_page(ring, BIT(60));
		ring_control(ring, TIME_STAMP, 24, 0);
		ring_mark(ring, BIT(60), 1, 4, 0);
		dat_write(dat);
		assert_squeezed(OUTPUT(SCRIPT("time,trace")),
				"0.000000100: n=1\n0.000000115: n=2\n1.073741832: n=3\n"
				"1152921504.606847000: n=4\n");
	}
}

TEST(big_sub_buffers)
{
	struct dat *dat = dat_create((struct dat_layout){7, false, 8, "zstd", MIB(1)});

	for (u32 n = 1; n <= 4; n++)
		ring_mark(&dat->rings[0][0], n, 1, n, KIB(900));
	dat_write(dat);
	assert_squeezed(OUTPUT(SCRIPT("trace")), "n=1\nn=2\nn=3\nn=4\n");
}

static const char *time_of(struct dat *dat, u64 stamp)
{
	ring_mark(&dat->rings[0][0], stamp, 1, 0, 0);
	dat_write(dat);
	return OUTPUT(SCRIPT("time"));
}

TEST(cycles_become_nanoseconds_before_offsets_are_added)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		struct blob scale = dat_blob(dat);

		blob_u32(&scale, 3U << 29);
		blob_u32(&scale, 31);
		blob_u64(&scale, 0);
		dat_option(dat, TSC2NSEC, scale);
		dat_text_option(dat, DATE, "0xf4240");
		dat_text_option(dat, OFFSET, "-5");
		assert_squeezed(time_of(dat, 4000 * NS_PER_SECOND), "3000.999999995:\n");
	}
}

static const char *guest_time(u32 interpolates, u64 stamp)
{
	static const u64 times_offsets_scales[] = {1000, 2000, 3000, 100, 200, 600, 4, 4, 4};
	struct dat *dat = dat_create(dat_layouts[2]);
	struct blob shift = dat_blob(dat);

	blob_u64(&shift, 0);
	blob_u32(&shift, interpolates);
	blob_u32(&shift, 1);
	blob_u32(&shift, 3);
	for (size_t i = 0; i < COUNT_OF(times_offsets_scales); i++)
		blob_u64(&shift, times_offsets_scales[i]);
	for (size_t i = 0; i < 3; i++)
		blob_u64(&shift, 2);
	dat_option(dat, TIME_SHIFT, shift);
	return time_of(dat, stamp);
}

TEST(a_guest_gets_its_hosts_time)
{
	assert_squeezed(guest_time(0, 2500), "0.000002700:\n");
	assert_squeezed(guest_time(1, 1500), "0.000001650:\n");
	assert_squeezed(guest_time(1, 2500), "0.000002900:\n");
	assert_squeezed(guest_time(1, 4000), "0.000005000:\n");
}

TEST(missed_events_are_told_and_are_no_damage)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		ring_mark(&dat->rings[0][0], 10, 1, 1, 0);
		ring_loss(&dat->rings[0][0], 42);
		ring_mark(&dat->rings[0][1], 20, 1, 2, 0);
		ring_loss(&dat->rings[0][1], 0);
		dat_write(dat);

		struct run run = ANYPERF("script", "--show-lost-events", "trace.dat");

		assert_lines(OUTPUT(run), 4);
		assert_contains(lines_with(run.out, "[000]"), "lost 42");
		assert_contains(run.err, "lost 42 samples");
		assert_contains(run.err, "without counting them, 1 time");
		assert_lines(OUTPUT(SCRIPT("time")), 2);
	}
}

static void wake(struct dat_ring *ring, u64 time, const char *name, u32 pid)
{
	struct blob fields = dat_blob(ring->dat);

	blob_string(&fields, name);
	blob_align(&fields, 16);
	blob_u32(&fields, pid);
	ring_event(ring, time, ID_WAKEUP, 0, fields);
}

TEST(the_scheduler_names_tasks_that_the_saved_names_lack)
{
	struct dat *dat = dat_create(dat_layouts[1]);

	wake(&dat->rings[0][1], 1, "learnt", 7);
	wake(&dat->rings[0][1], 2, "ignored", 1);
	ring_mark(&dat->rings[0][0], 3, 7, 0, 0);
	ring_mark(&dat->rings[0][0], 4, 1, 0, 0);
	dat_write(dat);
	assert_squeezed(OUTPUT(SCRIPT("comm")), "swapper\nswapper\nlearnt\nalpha\n");
}

TEST(functions_and_their_graph)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		struct dat_ring *ring = &dat->rings[0][0];
		struct blob addresses = dat_blob(dat);

		blob_number(&addresses, INNER, layout->long_size);
		blob_number(&addresses, OUTER + 8, layout->long_size);
		ring_event(ring, 1, ID_FUNCTION, 1, addresses);
		ring_enter(ring, 10, 1, OUTER, 0);
		ring_enter(ring, 20, 1, INNER, 1);
		ring_enter(&dat->rings[0][1], 25, 2, INNER, 0);
		ring_leave(ring, 30, 1, INNER, 1, 1005);
		ring_enter(ring, 40, 1, INNER, 1);
		ring_leave(ring, 50, 2, INNER, 1, 12345);
		ring_leave(ring, 60, 1, OUTER, 0, 234567);
		dat_write(dat);
		assert_text(OUTPUT(SCRIPT("trace")), "inner <-outer\n"
						     "             |  outer() {\n"
						     "  1.005 us   |    inner();\n"
						     "             |  inner() {\n"
						     "             |    inner() {\n"
						     "+ 12.345 us  |    }\n"
						     "! 234.567 us |  }\n");
		assert_lines(OUTPUT(SCRIPT("time")), 8);
		assert_contains(squeezed(OUTPUT(ANYPERF("report", "-n", "-s", "sym", "trace.dat"))),
				"75.00% 3 [k] inner");
	}
}

TEST(an_address_without_a_name_is_explained)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		ring_enter(&dat->rings[0][0], 10, 1, OUTER, 0);
		ring_enter(&dat->rings[0][0], 20, 1, 0x10, 1);
		dat_write(dat);
		assert_contains(SCRIPT("trace").err, "for 50.00% of the samples (1)");
	}
}

/* Long enough for many chunks and blocks, and for an event that the opening scan does not reach. */
TEST(a_long_trace)
{
	enum { CALLS = 60000 };
	struct dat *dat = dat_create(dat_layouts[4]);

	for (u64 i = 0; i < CALLS; i++) {
		struct dat_ring *ring = &dat->rings[0][i % 7 % DAT_CPUS];

		ring_enter(ring, 100 * i, 1, INNER, 0);
		ring_leave(ring, 100 * i + 50, 1, INNER, 0, i);
	}
	ring_mark(&dat->rings[0][0], NS_PER_SECOND, 1, 5, 0);
	dat_write(dat);

	const char *text = OUTPUT(ANYPERF("script", "-F", "trace", "--jobs", "3", "trace.dat"));

	assert_lines(text, CALLS + 1);
	assert_lacks(text, "{");
	assert_text(text, OUTPUT(ANYPERF("script", "-F", "trace", "--jobs", "1", "trace.dat")));
	assert_contains(OUTPUT(ANYPERF("evlist", "trace.dat")), "test:mark");
}

TEST(the_machine_is_described_even_without_events)
{
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		dat_text_option(dat, UNAME, "Linux box 6.1.0 ppc64");
		dat_text_option(dat, VERSION, "3.2.0 abcdef");
		dat_write(dat);

		const char *info = squeezed(OUTPUT(ANYPERF("info", "trace.dat")));

		assert_contains(info,
				formatted("trace.dat version %u, %s-endian, %u-bit",
					  layout->version, layout->big_endian ? "big" : "little",
					  8 * layout->long_size));
		assert_contains(info, "recorder trace-cmd 3.2.0\n");
		assert_contains(info, "host box\narchitecture ppc64\nkernel 6.1.0\nCPUs 3");
		assert_contains(OUTPUT(ANYPERF("report", "--header-only", "trace.dat")),
				"# hostname : box\n");
		assert_text(OUTPUT(SCRIPT("cpu,time,trace")), "");
	}
}
