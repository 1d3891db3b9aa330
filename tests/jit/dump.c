/* What a jitdump says of an address at a time. */
#include <string.h>

#include "jit/made_dump.h"

#define NAMES() SCRIPT("--symfs=root")

static struct fake *timed_probe(bool big_endian)
{
	struct fake *fake = PROBE(.big_endian = big_endian);

	use_monotonic_clock(fake);
	ANNOUNCE(fake, .time = 1);
	return fake;
}

static struct blob replacing_dump(struct dump_header header)
{
	struct blob dump = dump_begin(header);

	dump_load(&dump, 100, CODE, 0x100, "first");
	dump_load(&dump, 110, CODE + 0x200, 0x20, "lasting");
	dump_record(&dump, 77, 120, (struct blob){(u8 *)"secret", 6});
	dump_load(&dump, 200, CODE + 0x10, 0x20, "second");
	dump_move(&dump, 300, 200, CODE + 0x10, CODE + 0x400, 0x20);
	dump_save(&dump, GIVEN_DUMP);
	return dump;
}

#define SAMPLES                                                                          \
	LIST(99, CODE + 0x14, 100, CODE + 0x14, 199, CODE + 0x14, 200, CODE + 0x14, 250, \
	     CODE + 0x204, 299, CODE + 0x404, 300, CODE + 0x404, 301, CODE + 0x14)
#define NAMES_IN_TIME \
	"[unknown] first+0x14 first+0x14 second+0x4 lasting+0x4 [unknown] second+0x4 [unknown]"

TEST(a_sample_gets_the_code_of_its_time_in_either_byte_order)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		replacing_dump((struct dump_header){big_endian});
		sample_at(timed_probe(big_endian), PID, SAMPLES);
		assert_names(NAMES(), NAMES_IN_TIME);
	}

	const char *report = OUTPUT(ANYPERF("report", "-n", "--sort=dso,sym", "--symfs=root"));

	assert_squeezed(lines_with(report, "second"), "25.00% 2 jit-7.dump [.] second\n");
}

TEST(callers_get_the_code_of_their_time)
{
	struct fake *fake = FAKE();

	replacing_dump((struct dump_header){0});
	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	use_monotonic_clock(fake);
	ANNOUNCE(fake, .time = 1);
	for (u64 time = 150; time <= 250; time += 100)
		FAKE_SAMPLE(fake, .pid = PID, .time = time, .ip = CODE + 0x204,
			    .chain = LIST(PERF_CONTEXT_USER, CODE + 0x204, CODE + 0x14));
	fake_save(fake, "perf.data");
	assert_names(NAMES(), "lasting+0x4 first+0x14 lasting+0x4 second+0x4");
}

TEST(without_a_common_clock_only_undisputed_addresses_are_named)
{
	const char *expected =
		"[unknown] [unknown] [unknown] [unknown] lasting+0x4 second+0x4 second+0x4 [unknown]";
	struct fake *fake = PROBE();

	replacing_dump((struct dump_header){0});
	ANNOUNCE(fake, .time = 1);
	sample_at(fake, PID, SAMPLES);
	assert_names(NAMES(), expected);
	assert_contains(NAMES().err, "-k mono");
	replacing_dump((struct dump_header){.flags = 1});
	sample_at(timed_probe(false), PID, SAMPLES);
	assert_names(NAMES(), expected);
}

TEST(a_cut_dump_names_nothing_after_the_cut_even_when_packed)
{
	struct blob dump = replacing_dump((struct dump_header){0});
	const char *expected = "first+0x14 second+0x4 [unknown]";

	dump.size -= 3;
	dump_save(&dump, GIVEN_DUMP);
	sample_at(timed_probe(false), PID,
		  LIST(150, CODE + 0x14, 299, CODE + 0x14, 300, CODE + 0x14));
	assert_names(NAMES(), expected);
	assert_contains(NAMES().err, "not complete");
	OUTPUT(ANYPERF("pack", "--symfs=root", "-o", "packed"));
	assert_names(SCRIPT("-i", "packed"), expected);
}

TEST(a_dump_that_ends_with_a_block_counts_as_cut_unless_it_was_closed)
{
	enum { BLOCK = 4096, PREFIX = 16, CLOSE = 3, OTHER = 99 };
	static const u8 zeros[BLOCK];

	for (int closed = 0; closed < 2; closed++) {
		struct blob dump = DUMP(), filling = {0};
		const char *expected = closed ? "f+0x4 f+0x4" : "f+0x4 [unknown]";

		dump_load(&dump, 100, CODE, 8, "f");
		dump_load(&dump, 200, CODE + 8, 8, "g");
		blob_bytes(&filling, zeros, BLOCK - PREFIX - dump.size);
		dump_record(&dump, closed ? CLOSE : OTHER, 200, filling);
		dump_save(&dump, GIVEN_DUMP);
		sample_at(timed_probe(false), PID, LIST(150, CODE + 4, 250, CODE + 4));
		assert_names(NAMES(), expected);
		OUTPUT(ANYPERF("pack", "--symfs=root", "-o", "packed"));
		assert_names(SCRIPT("-i", "packed"), expected);
	}
}

TEST(only_parsed_records_are_packed)
{
	replacing_dump((struct dump_header){.big_endian = true});
	sample_at(timed_probe(true), PID, SAMPLES);
	OUTPUT(ANYPERF("pack", "--symfs=root", "-o", "packed"));
	assert_names(SCRIPT("-i", "packed"), NAMES_IN_TIME);

	struct bytes packed = read_file("packed");

	assert_null(memmem(packed.data, packed.size, "secret", 6));
}

TEST(a_child_keeps_the_code_of_its_fork_until_it_execs_or_its_pid_is_reused)
{
	struct fake *fake = timed_probe(false);

	replacing_dump((struct dump_header){0});
	FAKE_FORK(fake, .pid = 8, .parent_pid = PID, .time = 150);
	FAKE_SAMPLE(fake, .pid = 8, .time = 250, .ip = CODE + 0x14);
	FAKE_COMM(fake, .pid = 8, .time = 260, .name = "other", .exec = true);
	FAKE_MMAP(fake, .pid = 8, .time = 261, .start = CODE, .size = CODE_AREA, .path = "//anon");
	FAKE_SAMPLE(fake, .pid = 8, .time = 270, .ip = CODE + 0x204);
	FAKE_FORK(fake, .pid = PID, .parent_pid = 8, .time = 280);
	sample_at(fake, PID, LIST(290, CODE + 0x204));
	assert_names(NAMES(), "first+0x14 [unknown] [unknown]");
}

TEST(the_map_names_only_what_the_dump_does_not_know)
{
	replacing_dump((struct dump_header){0});
	write_text("root/tmp/perf-7.map", "10000 1000 mapped\n");
	sample_at(timed_probe(false), PID, LIST(50, CODE, 150, CODE, 160, CODE + 0x800));
	assert_names(NAMES(), "[unknown] first+0x0 mapped+0x800");
}

TEST(lines_follow_their_code_with_or_without_the_shift_of_v8)
{
	for (u64 shift = 0; shift <= 0x40; shift += 0x40) {
		struct blob dump = DUMP();

		dump_lines(&dump, CODE, "/src/a.js", LIST(CODE + shift, 3, CODE + shift + 8, 5));
		dump_load(&dump, 100, CODE, 0x80, "f");
		dump_move(&dump, 200, 100, CODE, CODE + 0x100, 0x80);
		dump_save(&dump, GIVEN_DUMP);
		sample_at(timed_probe(false), PID,
			  LIST(150, CODE + 7, 160, CODE + 8, 250, CODE + 0x107));
		assert_squeezed(OUTPUT(ANYPERF("script", "-F", "ip,srcline", "--symfs=root")),
				"10007\na.js:3\n10008\na.js:5\n10107\na.js:3\n");
		assert_squeezed(
			lines_with(OUTPUT(ANYPERF("report", "--sort=srcline", "--symfs=root")),
				   "a.js"),
			"66.67% a.js:3\n33.33% a.js:5\n");
	}
}

TEST(a_garbled_line_table_gives_no_lines)
{
	struct blob dump = DUMP();

	dump_lines(&dump, CODE, "a.js", LIST(CODE, 3, 0xfa00fba738d2, 5));
	dump_load(&dump, 100, CODE, 0x80, "f");
	dump_save(&dump, GIVEN_DUMP);
	sample_at(timed_probe(false), PID, LIST(150, CODE + 0x20));
	assert_lacks(OUTPUT(ANYPERF("script", "-F", "ip,srcline", "--symfs=root")), "a.js");
}

/* x86-64 code without a frame pointer, whose return address lies 8 bytes up the stack. */
TEST(an_unwind_table_leads_to_the_caller)
{
	struct fake *fake = FAKE();
	struct blob dump = DUMP(), table = {0}, stack = {0};

	blob_u64(&table, 24 + 20 + 4 + 8);
	blob_u64(&table, 8);
	blob_u64(&table, 0);
	/* "zR" with relative addresses; CFA = rsp + 16; return address at CFA - 8. */
	blob_hex(&table, "1400000000000000017a5200017810011b0c07109001", 24);
	/* For 0x1c bytes that begin 0x20 before the table, and so 0x40 before this address. */
	blob_hex(&table, "100000001c000000c0ffffff1c000000", 20 + 4 + 8);
	dump_load(&dump, 100, CODE + 0x100, 0x20, "caller");
	dump_record(&dump, 4, 110, table);
	dump_load(&dump, 110, CODE, 0x1c, "leaf");
	dump_save(&dump, GIVEN_DUMP);
	blob_u64(&stack, 0);
	blob_u64(&stack, CODE + 0x110);
	FAKE_EVENT(fake, .name = "cpu-clock", .user_regs = BIT(6) | BIT(7) | BIT(8),
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN |
				  PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	ANNOUNCE(fake, .time = 1);
	FAKE_SAMPLE(fake, .pid = PID, .time = 200, .ip = CODE + 4,
		    .user_regs = LIST(0, 0x7000, CODE + 4), .stack = {stack.data, stack.size});
	fake_save(fake, "perf.data");
	assert_names(NAMES(), "leaf+0x4 caller+0xf");
}

enum { MODEL_SIZE = 512 };

/* Every byte remembers its name. */
TEST(random_logs_agree_with_a_model_of_every_byte)
{
	struct random random = {5};
	const char *timed[MODEL_SIZE] = {0}, *expected = "";
	struct fake *fake = timed_probe(false);
	struct blob dump = DUMP();

	for (u64 time = 10; time < 4000; time += 10) {
		u64 start = random_below(&random, MODEL_SIZE - 64),
		    size = 1 + random_below(&random, 64);
		u64 hit = random_below(&random, MODEL_SIZE);

		dump_load(&dump, time, CODE + start, size, formatted("f%" PRIu64, time));
		for (u64 i = 0; i < size; i++)
			timed[start + i] = formatted("f%" PRIu64 "+0x%" PRIx64, time, i);
		FAKE_SAMPLE(fake, .pid = PID, .time = time + 5, .ip = CODE + hit);
		expected = formatted("%s %s", expected, timed[hit] ? timed[hit] : "[unknown]");
	}
	dump_save(&dump, GIVEN_DUMP);
	fake_save(fake, "perf.data");
	assert_names(NAMES(), expected + 1);
}

TEST(a_damaged_dump_costs_no_sample_and_packs_to_the_same_names)
{
	struct random random = {9};
	struct blob whole = DUMP();

	dump_lines(&whole, CODE, "a.js", LIST(CODE, 3, CODE + 8, 5));
	dump_load(&whole, 100, CODE, 0x18, "first");
	dump_load(&whole, 200, CODE + 0x10, 8, "second");
	dump_move(&whole, 300, 200, CODE + 0x10, CODE + 0x400, 8);
	sample_at(timed_probe(false), PID, SAMPLES);
	for (int round = 0; round < 100; round++) {
		struct blob dump = {0};

		blob_append(&dump, &whole);
		for (int i = 0; i < 3; i++)
			dump.data[random_below(&random, dump.size)] = (u8)random_next(&random);
		if (round % 4 == 0)
			dump.size = (size_t)random_below(&random, dump.size);
		dump_save(&dump, GIVEN_DUMP);

		const char *plain =
			OUTPUT(ANYPERF("script", "-F", "comm,ip,sym,srcline", "--symfs=root"));

		assert_int_equal(count_occurrences(plain, "app"), 8);
		OUTPUT(ANYPERF("pack", "--symfs=root", "-o", "packed"));
		assert_text(OUTPUT(ANYPERF("script", "-F", "comm,ip,sym,srcline", "-i", "packed")),
			    plain);
	}
}
