/* Each seeds_ function fills the folder `seeds`, and puts beside it what its target needs. */
#pragma once

#include "support/blob.h"
#include "support/run.h"

void seeds_perf_data(void);
void seeds_trace_dat(void);
void seeds_formats(void);
void seeds_packed(void);
void seeds_jit(void);
void seeds_kallsyms(void);
void seeds_elf(void);
void seeds_events(void);

static inline void seeds_code(void)
{
	seeds_elf();
	/* Kernel stacks come as chains, so modules have no rules. */
	assert_status(RUN("rm", "seeds/module"), 0);
}

static inline void seed_blob(const char *name, struct blob blob)
{
	write_file(formatted("seeds/%s", name), blob.data, blob.size);
}

static inline void seed_text(const char *name, const char *text)
{
	write_text(formatted("seeds/%s", name), text);
}

/* Makes the file `path` of a fixture, which may be compressed by xz. */
static inline void unpack_fixture(const char *name, const char *path)
{
	struct run run = RUN("xz", "-dcf", fixture(name));

	write_file(path, OUTPUT(run), run.out_size);
}

/* `names` ends with NULL. */
static inline void seed_fixtures(const char *const *names)
{
	for (size_t i = 0; names[i]; i++)
		unpack_fixture(names[i], formatted("seeds/fixture-%zu", i));
}
