#include "fuzz/seeds/seeds.h"
#include "fuzz/views.h"
#include "lines/subject.h"
#include "names/probe.h"

#define TINY "-nostdlib -static -Wl,-n,-e,main,--eh-frame-hdr,--defsym=shared=0"

void seeds_elf(void)
{
	/* Not every host has these compilers, or all of these flags. */
	static const char *const other_builds[] = {
		"gcc -flto -fno-asynchronous-unwind-tables",
		"gcc -gdwarf-2 -gz",
		"gcc -gdwarf64",
		"gcc -mincoming-stack-boundary=3 -mforce-drap", /* its rules have expressions */
		"clang -gdwarf-5 -ffunction-sections",
		"clang -gsplit-dwarf -fsplit-dwarf-inlining",
	};

	/* It names no machine, so that a file of any is taken. */
	fake_save(PROBE(.arch = ""), SCENE_PATH);
	seed_fixtures(STRINGS("armhf/sysroot/opt/workload/nofp/workload",
			      "s390x/sysroot/opt/workload/nofp/workload", "signals/arm64/signals"));
	write_c_sample();
	assert_status(shell("gcc -O2 -gdwarf-4 " TINY " sample.c -o seeds/program && "
			    "gcc -O2 -g -r -Dmain=probe -Wl,--build-id sample.c -o seeds/module"),
		      0);
	for (size_t i = 0; i < COUNT_OF(other_builds); i++)
		shell(formatted("%s -O2 -g " TINY " sample.c -o built && mv built seeds/other-%zu",
				other_builds[i], i));
}
