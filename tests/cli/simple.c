#include "simple.h"

void save_simple(const char *path, const char *name, unsigned samples)
{
	struct fake *fake = FAKE();

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_COMM(fake, .pid = 7, .name = name);
	FAKE_MMAP(fake, .pid = 7, .start = 0x1000, .size = 0x1000, .path = "/gone/app");
	for (unsigned i = 1; i <= samples; i++) {
		FAKE_SAMPLE(fake, .pid = 7, .time = UINT64_C(1000) * i, .ip = 0x1234);
		if (i % 1000 == 0)
			fake_round(fake);
	}
	fake_save(fake, path);
}
