#include "ftrace/writer.h"
#include "fuzz/seeds/seeds.h"

enum { PADDING = 29, TIME_STAMP = 31 };
enum { DATE = 1, UNAME = 5, OFFSET = 7, TIME_SHIFT = 12, TSC2NSEC = 14 };

static void add_options(struct dat *dat)
{
	struct blob scale = dat_blob(dat), shift = dat_blob(dat);

	blob_u32(&scale, 3);
	blob_u32(&scale, 1);
	blob_u64(&scale, 0);
	dat_option(dat, TSC2NSEC, scale);
	/* One CPU with two corrections, between which it interpolates. */
	blob_u64(&shift, 0);
	blob_u32(&shift, 1);
	blob_u32(&shift, 1);
	blob_u32(&shift, 2);
	for (u64 i = 1; i <= 8; i++)
		blob_u64(&shift, i);
	dat_option(dat, TIME_SHIFT, shift);
	dat_text_option(dat, DATE, "0xf4240");
	dat_text_option(dat, OFFSET, "-5");
	dat_text_option(dat, UNAME, "Linux box 6.1.0 ppc64");
}

static void add_events(struct dat *dat)
{
	struct dat_ring *ring = &dat->rings[0][0];

	ring_enter(ring, 10, 1, OUTER, 0);
	ring_enter(ring, 20, 1, INNER, 1);
	ring_leave(ring, 30, 1, INNER, 1, 10);
	ring_control(ring, PADDING, 5, 4);
	ring_leave(ring, 7 * NS_PER_SECOND, 1, OUTER, 0, 30);
	ring_control(ring, TIME_STAMP, 5, 60);
	ring_mark(&dat->rings[0][2], 15, 2, 1, 120);
	ring_loss(&dat->rings[0][2], 42);
	ring_mark(&dat->rings[1][1], 25, 2, 2, 0);
}

void seeds_trace_dat(void)
{
	for (size_t i = 0; dat_layouts[i].version; i++) {
		struct dat_layout layout = dat_layouts[i];

		layout.page_size = 256;

		struct dat *dat = dat_create(layout);

		if (i % 2 == 0)
			add_options(dat);
		add_events(dat);
		seed_blob(formatted("written-%zu", i), dat_build(dat));
	}
	seed_fixtures(STRINGS("armhf/trace-v6.dat.xz", "s390x/trace-v7.dat.xz"));
}
