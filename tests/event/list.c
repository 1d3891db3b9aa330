#include <string.h>

#include "machine.h"

TEST(kinds_and_patterns_choose_events)
{
	make_machine();
	assert_text(OUTPUT(ANYPERF_ON_MACHINE("list", "--raw-dump", "sched:*wak*", "9P")),
		    "9p:9p_client_req\nsched:sched_wakeup\nsched:sched_waking\n");
	assert_squeezed(OUTPUT(ANYPERF_ON_MACHINE("list", "energy-p")),
			"power/energy-pkg/ OR energy-pkg [Kernel PMU event] event=0x02\n");

	const char *software = OUTPUT(ANYPERF_ON_MACHINE("list", "sw"));

	assert_contains(software, "context-switches OR cs");
	assert_lacks(software, "sched_switch");
	assert_contains(OUTPUT(ANYPERF_ON_MACHINE("list", "pmu")), "power/event=N,umask=N/");
	assert_contains(ANYPERF_ON_MACHINE("list", "qqq").err, "no event matches");
}

TEST(what_is_listed_can_be_typed)
{
	make_machine();
	assert_status(shell("export SYSFS_PATH=sys TRACEFS_PATH=tracing; $ANYPERF list --encode "
			    "$($ANYPERF list --raw-dump hw sw cache tracepoint | paste -sd,)"),
		      0);
}

TEST(a_model_is_listed_on_any_host)
{
	assert_squeezed(OUTPUT(ANYPERF("list", "--cpu", "power9", "pm_br_mpred_cmp?")),
			"PM_BR_MPRED_CMPL 0x400f6\n");
	assert_contains(OUTPUT(ANYPERF("list", "--models")), "Intel Core 2");
}

static void need_x86_libpfm(void)
{
#if !defined(__x86_64__) && !defined(__i386__)
	test_skip("libpfm4 encodes only for its own architecture");
#endif
}

TEST(a_core_2_name_and_its_code_turn_into_each_other)
{
	assert_text(OUTPUT(ANYPERF("list", "--cpu", "core", "--decode", "0x3d500a0")),
		    "RS_UOPS_DISPATCHED:u:i:e:c=3\n");
	need_x86_libpfm();
	assert_text(OUTPUT(ANYPERF("list", "--cpu", "core", "--encode",
				   "RS_UOPS_DISPATCHED:u:i:e:c=3")),
		    "0x3d500a0\n");
}

/* libpfm4 judges the decoder, on codes with several masks and with modifiers. */
TEST(decoded_names_encode_to_their_code)
{
	static const char *const models[] = {"core", "nhm", "skl", "amd64_fam17h_zen2"};
	struct random random = {1};
	size_t judged = 0;

	need_x86_libpfm();
	for (int round = 0; round < 300; round++) {
		const char *model = models[random_below(&random, COUNT_OF(models))];
		u64 event = 0x80 + random_below(&random, 0x50), mask = random_below(&random, 8);
		u64 counter_mask = random_below(&random, 3);
		const char *code =
			formatted("0x%" PRIx64, counter_mask << 24 | 0x510000 | mask << 8 | event);
		struct run run = ANYPERF("list", "--cpu", model, "--decode", code);
		const char *name = formatted("%.*s", (int)strcspn(run.out, "\n"), run.out);

		if (run.status != 0 || strstr(name, "config1"))
			continue;
		assert_text(OUTPUT(ANYPERF("list", "--cpu", model, "--encode", name)),
			    formatted("%s\n", code));
		judged++;
	}
	assert_true(judged > 30);
}

static struct run encoded_on_core_2(const char *events)
{
#ifdef __i386__
	test_skip("libpfm4 for i386 takes 'core' for 'coreduo'");
#endif
	return run_command((struct command){STRINGS(anyperf_path(), "list", "--encode", events),
					    STRINGS("LIBPFM_FORCE_PMU=core")});
}

TEST(the_parser_takes_libpfm_names)
{
	need_x86_libpfm();

	const char *text = OUTPUT(encoded_on_core_2("RS_UOPS_DISPATCHED:u:i:e:c=3"));

	/* The kernel adds the user, interrupt and enable bits: 0x510000. */
	assert_contains(text, "RS_UOPS_DISPATCHED:u:i:e:c=3: type: 4");
	assert_contains(text, "config: 0x38400a0");
	assert_contains(text, "exclude_kernel: 1");
	assert_contains(OUTPUT(encoded_on_core_2("INST_RETIRED:ANY_P:pp")), "precise_ip: 2");
	assert_contains(encoded_on_core_2("INST_RETIRED:ANY_Q").err, "mean INST_RETIRED:ANY_P?");
	assert_contains(encoded_on_core_2("RS_UOPS_DISPATCHED:c=999").err, "libpfm4: ");
}
