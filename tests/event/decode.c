/* The codes are from the makers' manuals, and for POWER from the kernel's lists of events. */
#include "event/attr.h"
#include "support/fake.h"
#include "support/run.h"

enum { CPUID_FEATURE = 9, PMU_MAPPINGS_FEATURE = 16 };

static const char core_2[] = "GenuineIntel,6,15,11", cortex_a57[] = "0x00000000410fd070";

static const char *decoded(const char *cpu, const char *code)
{
	return OUTPUT(ANYPERF("list", "--cpu", cpu, "--decode", code));
}

static struct fake *recorded(const char *cpu_id, const char *name, u32 type, u64 config)
{
	struct fake *fake = FAKE(.big_endian = true);

	FAKE_EVENT(fake, .name = name, .type = type, .config = config,
		   .flags = BIT(ATTR_EXCLUDE_KERNEL));
	blob_sized_string(fake_feature(fake, CPUID_FEATURE), cpu_id);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = 0x1234);
	return fake;
}

static const char *events_of(struct fake *fake)
{
	fake_save(fake, "perf.data");
	return OUTPUT(ANYPERF("evlist"));
}

TEST(each_vendors_ids_and_codes)
{
	assert_text(decoded("GenuineIntel,6,85,4", "r01d1"), "MEM_LOAD_RETIRED:L1_HIT\n");
	assert_text(decoded("AuthenticAMD,25,17,0", "0xc4"), "RETIRED_TAKEN_BRANCH_INSTRUCTIONS\n");
	assert_text(decoded(cortex_a57, "0x11"), "CPU_CYCLES\n");
	assert_text(decoded("78,4608", "0x3e054"), "PM_LD_MISS_L1\n");
	assert_text(decoded("0x004e1200", "0x3e054"), "PM_LD_MISS_L1\n");
}

TEST(masks_and_modifiers)
{
	assert_text(decoded("skl", "0x22201d1"), "MEM_LOAD_RETIRED:L1_HIT:k:c=2:t\n");
	assert_text(decoded("skl", "0x40004a3"), "CYCLE_ACTIVITY:STALLS_TOTAL\n");
	assert_contains(decoded("skl", "0x1cd/0x40"), "LOAD_LATENCY:config1=0x40\n");
	assert_text(decoded("core", "0x03c7"), "SIMD_INST_RETIRED:PACKED_SINGLE:SCALAR_SINGLE\n");
}

TEST(nothing_is_guessed)
{
	assert_status(ANYPERF("list", "--cpu", "GenuineIntel,6,250,0", "--decode", "0x3c"), 2);
	assert_status(ANYPERF("list", "--cpu", "core", "--decode", "0x10000000a0"), 1);
	assert_status(ANYPERF("list", "--cpu", "power9", "--decode", "0xfffff"), 1);
	assert_text(events_of(recorded("GenuineIntel,6,250,0", "r3c", EVENT_RAW, 0x3c)), "r3c\n");
	assert_text(events_of(recorded(core_2, "mine", EVENT_RAW, 0xa0)), "mine\n");
	assert_text(events_of(recorded(core_2, "imc/event=0xa0/", 20, 0xa0)), "imc/event=0xa0/\n");
}

TEST(every_view_shows_the_name)
{
	static const char title[] = "RS_UOPS_DISPATCHED:u:i:e:c=3 (raw 0x3d500a0)";

	assert_contains(events_of(recorded(core_2, "raw 0x3d500a0", EVENT_RAW, 0x3d500a0)), title);
	assert_contains(OUTPUT(ANYPERF("report")), title);
	assert_contains(OUTPUT(ANYPERF("info")), title);
	assert_contains(OUTPUT(ANYPERF("ls", "*UOPS*")), "perf.data");
	assert_contains(OUTPUT(ANYPERF("info", "--json")), "\"RS_UOPS_DISPATCHED:u:i:e:c=3\"");
	assert_squeezed(OUTPUT(ANYPERF("script", "-F", "event")),
			"RS_UOPS_DISPATCHED:u:i:e:c=3:\n");
	assert_text(events_of(recorded(core_2, "cpu/event=0xa0/u", EVENT_RAW, 0xa0)),
		    "RS_UOPS_DISPATCHED:u (cpu/event=0xa0/u)\n");
}

TEST(one_code_on_unlike_processors_does_not_add_up)
{
	fake_save(recorded(cortex_a57, "r11", EVENT_RAW, 0x11), "arm.data");
	fake_save(recorded(core_2, "r11", EVENT_RAW, 0x11), "core.data");

	struct run run =
		ANYPERF("export", "--format", "folded", "-o", "-", "arm.data", "core.data");

	assert_contains(OUTPUT(run), " 1000\n");
	assert_contains(run.err, "exported CPU_CYCLES:u, and not FP_ASSIST");
}

TEST(script_keeps_one_word)
{
	assert_contains(events_of(recorded(core_2, "r3c", EVENT_RAW, 0x3c)), " or ");
	assert_contains(OUTPUT(ANYPERF("script", "-F", "event")), ":u|");
	assert_lacks(squeezed(OUTPUT(ANYPERF("script", "-F", "event"))), " ");
	events_of(recorded("unknown", "raw 0x3c", EVENT_RAW, 0x3c));
	assert_squeezed(OUTPUT(ANYPERF("script", "-F", "event")), "r3c:\n");
}

static const char *on_arm_cores(u32 kinds, u64 config)
{
	struct fake *fake = recorded(cortex_a57, "armv8_0/event=1/", 8, config);
	struct blob *mappings = fake_feature(fake, PMU_MAPPINGS_FEATURE);

	blob_u32(mappings, kinds);
	for (u32 i = 0; i < kinds; i++) {
		blob_u32(mappings, 8 + i);
		blob_sized_string(mappings, formatted("armv8_%u", i));
	}
	return events_of(fake);
}

TEST(unlike_arm_cores_share_only_the_common_events)
{
	assert_contains(on_arm_cores(1, 0x70), "INST_SPEC_EXEC_LOAD");
	assert_contains(on_arm_cores(2, 0x11), "CPU_CYCLES");
	assert_text(on_arm_cores(2, 0x70), "armv8_0/event=1/\n");
}
