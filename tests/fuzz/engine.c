/* What libFuzzer calls. $FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "fuzz/target.h"

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const char *name = getenv("FUZZ_TARGET");
	const struct target *target = name ? target_named(name) : NULL;

	PROMISE(target);
	target_run(target, (struct bytes){data, size});
	return 0;
}
/* NOLINTEND(readability-identifier-naming) */
