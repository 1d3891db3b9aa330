#include "jit/made_dump.h"

enum { AARCH64 = 183 };

TEST(a_jitdump_gives_code_of_its_own_architecture_and_lines)
{
	struct blob dump = DUMP(.machine = AARCH64);
	struct fake *fake = FAKE(.arch = "aarch64");

	dump_lines(&dump, CODE, "app.js", LIST(CODE, 3, CODE + 4, 8, CODE + 8, 9));
	dump_load(&dump, 10, CODE, 12, "compiled");
	dump_save(&dump, GIVEN_DUMP);
	FAKE_EVENT(fake, .name = "cpu-clock");
	use_monotonic_clock(fake);
	ANNOUNCE(fake, .pid = PID, .path = DUMP_PATH);
	sample_at(fake, PID, LIST(20, CODE + 4));

	const char *text = squeezed(OUTPUT(ANYPERF("annotate", "-nl", "--symfs=root")));

	assert_contains(text, "0 : 10000: udf");
	assert_contains(text, "1 : 10004: udf");
	assert_contains(text, "1 app.js:8");
}
