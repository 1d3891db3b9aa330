#include "event/machine.h"
#include "fuzz/seeds/seeds.h"

void seeds_events(void)
{
	static const char *const texts[] = {
		"cycles:upp,r1a8:k,LLC-load-misses,cs:G",
		"cpu_core/event=0x1c2,umask=3,edge,name='a/b,c'/u",
		"cycles/period=1000/,cpu_atom/ldlat=32,mem-loads,config2=7/",
		"pair{instructions:k, faults}:uSD,imc/cas_count_read/",
		"power/energy-pkg/,cpu_core/per-core,umask=7,freq=99/",
		"sched:*wak*:k,9p:9p_client_req\npid > 1",
		"mem:0x1000/8:w:u,mem:16/2:r/name=watch/",
	};

	make_hybrid_machine();
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		seed_text(formatted("%zu", i), texts[i]);
}
