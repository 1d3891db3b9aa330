/* Real foreign recordings, against their own machines' reports. */
#include <string.h>

#include "support/run.h"

static void check_machine(const char *machine, const char *recording)
{
	char *folder = fixture(machine);
	const char *ours = squeezed(OUTPUT(ANYPERF(
		"report", "--stdio", "-n", "--no-children", "-g", "none", "--sort", "comm,dso,sym",
		"--symfs", formatted("%s/sysroot", folder), "--kallsyms",
		formatted("%s/kallsyms", folder), formatted("%s/%s.data", folder, recording))));
	const char *theirs = squeezed(read_text(formatted("%s/%s.report.txt", folder, recording)));
	const char *own_rows = lines_with(theirs, " workload [.] ");

	assert_text(lines_with(ours, "# Samples"), lines_with(theirs, "# Samples"));
	assert_text(lines_with(ours, "# Event"), lines_with(theirs, "# Event"));
	REQUIRE(count_lines(own_rows) >= 2);
	for (const char *end; (end = strchr(own_rows, '\n')); own_rows = end + 1)
		assert_contains(ours, formatted("\n%.*s\n", (int)(end - own_rows), own_rows));
}

TEST(rows_equal_those_of_the_recording_machine)
{
	const char *const machines[] = {"armhf", "ppc64", "s390x"};

	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		check_machine(machines[i], "flat");
		check_machine(machines[i], "fp");
	}
}
