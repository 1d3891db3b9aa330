/* The expected numbers are those of the kernel's header. */
#include "event/parse.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <string.h>

#include "machine.h"

#define ONLY_USER (BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_EXCLUDE_HV))
#define ONLY_KERNEL (BIT(ATTR_EXCLUDE_USER) | BIT(ATTR_EXCLUDE_HV))

static struct event_choices choices;

/* Valid until the next call. */
static const struct event_choice *parsed(const char *text, size_t count)
{
	event_choices_free(&choices);

	struct error *error = event_choices_parse(&choices, text);

	if (error)
		FAIL("%s: %s", text, error->message);
	assert_int_equal(choices.count, count);
	return choices.items;
}

static const char *mistake_in(const char *text)
{
	event_choices_free(&choices);

	struct error *error = event_choices_parse(&choices, text);

	if (!error)
		FAIL("'%s' was accepted", text);

	const char *message = formatted("%s", error->message);

	assert_int_equal(error->kind, ERROR_USAGE);
	assert_int_equal(choices.count, 0);
	error_free(error);
	return message;
}

static void assert_event(const struct event_choice *choice, const char *name, u32 type, u64 config)
{
	assert_string_equal(choice->name, name);
	assert_int_equal(choice->attr.type, type);
	assert_int_equal(choice->attr.config, config);
}

static const struct event_choice *assert_parses(const char *text, u32 type, u64 config)
{
	const struct event_choice *choice = parsed(text, 1);

	assert_event(choice, text, type, config);
	return choice;
}

TEST(generic_names_and_their_aliases)
{
	make_machine();
	assert_parses("cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	assert_parses("branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES);
	assert_parses("idle-cycles-backend", PERF_TYPE_HARDWARE,
		      PERF_COUNT_HW_STALLED_CYCLES_BACKEND);
	assert_parses("cs", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
	assert_parses("major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
	assert_parses("r1a8:u", PERF_TYPE_RAW, 0x1a8);
	assert_parses("r0x1a8", PERF_TYPE_RAW, 0x1a8);
}

TEST(cache_events_in_any_spelling)
{
	const u64 miss = PERF_COUNT_HW_CACHE_RESULT_MISS << 16;
	const u64 write = PERF_COUNT_HW_CACHE_OP_WRITE << 8;

	make_machine();
	assert_parses("LLC-loads", PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_LL);
	assert_parses("dTLB-store-misses", PERF_TYPE_HW_CACHE,
		      PERF_COUNT_HW_CACHE_DTLB | write | miss);
	assert_parses("l1d-miss-write", PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D | write | miss);
	assert_parses("branch-load-misses", PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_BPU | miss);
	mistake_in("iTLB-stores");
}

TEST(modifiers)
{
	make_machine();
	assert_false(parsed("cycles", 1)->has_levels);
	assert_int_equal(parsed("cycles", 1)->attr.flags, 0);
	assert_int_equal(parsed("cycles:u", 1)->attr.flags, ONLY_USER);
	assert_int_equal(parsed("cycles:uk", 1)->attr.flags, BIT(ATTR_EXCLUDE_HV));
	assert_int_equal(parsed("cpu/event=1/k", 1)->attr.flags, ONLY_KERNEL);
	assert_int_equal(parsed("cycles:G", 1)->attr.flags, BIT(ATTR_EXCLUDE_HOST));
	assert_int_equal(parsed("cycles:IDe", 1)->attr.flags,
			 BIT(ATTR_EXCLUDE_IDLE) | BIT(ATTR_PINNED) | BIT(ATTR_EXCLUSIVE));
	assert_int_equal(parsed("cycles:upp", 1)->attr.precise_ip, 2);
	assert_true(parsed("cycles:P", 1)->most_precise);
	assert_contains(mistake_in("cycles:pppp"), "highest precision");
	assert_contains(mistake_in("cycles:z"), "modifiers");
}

TEST(terms_follow_the_formats)
{
	make_machine();
	assert_parses("cpu/event=0x1c2,umask=3,edge/", PERF_TYPE_RAW, 0x1000403c2);
	assert_parses("cpu/r1a8/", PERF_TYPE_RAW, 0x1a8);
	assert_parses("cpu/instructions/", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	assert_int_equal(assert_parses("cpu/config=5,config2=7/", PERF_TYPE_RAW, 5)->attr.config2,
			 7);
	assert_event(parsed("cpu/event=1,name='a/b,c'/u", 1), "a/b,c", PERF_TYPE_RAW, 1);
	assert_int_equal(parsed("cycles/period=1000/", 1)->attr.sample_period, 1000);
	assert_int_equal(parsed("cycles/freq=99/", 1)->attr.flags, BIT(ATTR_FREQ));
	assert_contains(mistake_in("cpu/umask=256/"), "at most 0xff");
	assert_contains(mistake_in("cpu/umsk=1/"), "did you mean umask?");
	assert_contains(mistake_in("cycles/period=0/"), "above 0");
	assert_contains(mistake_in("cycles/call-graph=fp/"), "not implemented");
}

TEST(aliases_bring_terms_units_and_processors)
{
	make_machine();
	assert_int_equal(assert_parses("mem-loads:p", PERF_TYPE_RAW, 0x1cd)->attr.config1, 3);
	assert_int_equal(parsed("cpu/ldlat=32,mem-loads/", 1)->attr.config1, 32);
	assert_parses("cpu/per-core,umask=7/", PERF_TYPE_RAW, 0x702);
	assert_contains(mistake_in("cpu/per-core/"), "a value for 'umask'");

	const struct event_choice *events = assert_parses("power/energy-pkg/", 30, 2);

	assert_string_equal(events->unit, "Joules");
	assert_true(events->scale == 0.25);
	events = parsed("imc/cas_count_read/", 2);
	assert_event(&events[0], "uncore_imc_0/cas_count_read/", 20, 0x304);
	assert_event(&events[1], "uncore_imc_1/cas_count_read/", 21, 0x304);
	assert_string_equal(events[1].cpus, "0,8");
	parsed("cas_count_read", 2);
}

TEST(tracepoints_with_patterns_and_filters)
{
	make_machine();
	assert_parses("9p:9p_client_req", PERF_TYPE_TRACEPOINT, 400);
	assert_int_equal(parsed("sched:sched_switch/period=5/", 1)->attr.sample_period, 5);
	parsed("*:*", 4);

	const struct event_choice *events = parsed("cs,sched:*wak*:k", 3);

	assert_event(&events[1], "sched:sched_wakeup:k", PERF_TYPE_TRACEPOINT, 302);
	assert_string_equal(events[2].tracepoint, "sched/sched_waking");
	assert_int_equal(events[2].attr.flags, ONLY_KERNEL);
	assert_null(event_choices_filter(&choices, "pid > 1"));
	assert_null(event_choices_filter(&choices, "cpu == 0"));
	assert_null(events[0].filter);
	assert_string_equal(events[2].filter, "(pid > 1) && (cpu == 0)");
	assert_null(event_choices_parse(&choices, "cycles"));

	struct error *error = event_choices_filter(&choices, "pid > 1");

	assert_non_null(error);
	error_free(error);
}

TEST(breakpoints)
{
	make_machine();

	const struct attr *attr = &assert_parses("mem:0x1000/8:w:u", PERF_TYPE_BREAKPOINT, 0)->attr;

	assert_int_equal(attr->config1, 0x1000);
	assert_int_equal(attr->config2, HW_BREAKPOINT_LEN_8);
	assert_int_equal(attr->bp_type, HW_BREAKPOINT_W);
	assert_int_equal(attr->flags, ONLY_USER);
	assert_int_equal(parsed("mem:0x1000:k", 1)->attr.bp_type, HW_BREAKPOINT_RW);
	assert_int_equal(parsed("mem:0x1000:x", 1)->attr.config2, sizeof(long));
	assert_string_equal(parsed("mem:16/2:r/name=watch/,cs", 2)->name, "watch");
	mistake_in("mem:0x1000:wx");
}

TEST(groups_add_their_modifiers)
{
	make_machine();

	const struct event_choice *events =
		parsed("cs, pair{cycles:k, instructions}:uSD,faults", 4);

	assert_string_equal(events[1].group_name, "pair");
	assert_int_equal(events[1].attr.flags, BIT(ATTR_EXCLUDE_HV) | BIT(ATTR_PINNED));
	assert_int_equal(events[2].attr.flags, ONLY_USER);
	assert_true(events[1].reads_group);
	assert_int_equal(events[2].leader, 1);
	assert_int_equal(events[3].leader, 3);
}

TEST(a_hybrid_machine_counts_on_each_kind_of_core)
{
	const u64 atom = (u64)10 << PERF_PMU_TYPE_SHIFT, core = (u64)4 << PERF_PMU_TYPE_SHIFT;

	make_hybrid_machine();

	const struct event_choice *events = parsed("instructions:u,r3c,cs", 5);

	assert_event(&events[0], "cpu_atom/instructions/u", PERF_TYPE_HARDWARE, atom | 1);
	assert_event(&events[1], "cpu_core/instructions/u", PERF_TYPE_HARDWARE, core | 1);
	assert_event(&events[2], "cpu_atom/r3c/", 10, 0x3c);
	assert_string_equal(events[0].cpus, "8-15");
	events = parsed("{cycles,instructions}", 4);
	assert_event(&events[2], "cpu_core/cycles/", PERF_TYPE_HARDWARE, core);
	assert_int_equal(events[1].leader, 0);
	assert_int_equal(events[3].leader, 2);
	assert_parses("cpu_atom/cycles/", PERF_TYPE_HARDWARE, atom);
}

TEST(a_mistyped_name_gets_the_nearest)
{
	make_machine();
	assert_contains(mistake_in("cylces:u"), "did you mean cycles?");
	assert_contains(mistake_in("sched:sched_swich"), "did you mean sched:sched_switch?");
	assert_contains(mistake_in("sched_wak"), "sched:sched_wakeup or sched:sched_waking?");
	assert_contains(mistake_in("powr/energy-pkg/"), "did you mean power?");
	assert_contains(mistake_in("qqqqqq"), "anyperf list");
}

TEST(wrong_syntax_is_refused)
{
	static const char *const texts[] = {"",	      "cs,",	  "{cs",    "{}",
					    "cs}",    "cs cs",	  "{{cs}}", "cpu/event=1",
					    "cpu/,/", "cpu/name/"};

	make_machine();
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		mistake_in(texts[i]);
}

TEST(any_text_gives_events_or_an_error)
{
	static const char *const parts[] = {"cycles", "cpu", "cpu_atom", "/", "/",    ",",
					    ":",      "{",   "}",	 "u", "=",    "event",
					    "7",      "mem", "'",	 "*", "name", "r1"};
	struct random random = {1};

	make_hybrid_machine();
	for (int round = 0; round < 1000; round++) {
		const char *text = "";

		for (u64 left = 1 + random_below(&random, 6); left; left--)
			text = formatted("%s%s", text,
					 parts[random_below(&random, COUNT_OF(parts))]);
		event_choices_free(&choices);

		struct error *error = event_choices_parse(&choices, text);

		assert_true(!error == (choices.count > 0));
		error_free(error);
	}
}
