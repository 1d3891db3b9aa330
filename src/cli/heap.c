#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/types.h"

#define HUGE_PAGE MIB(2)
#define RESERVE MIB(128)

/*
 * A fault for each small page costs a seventh of a whole report. So all threads share one heap that
 * gives nothing back, and past what a small input needs it is made of huge pages.
 */
void heap_tune(void)
{
	u8 *start = sbrk(0);
	struct rlimit limit;

	mallopt(M_ARENA_MAX, 1);
	/* Under `ulimit -v`, a reserve would be missed elsewhere. */
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
		return;
	mallopt(M_MMAP_THRESHOLD, (int)MIB(32));
	mallopt(M_TRIM_THRESHOLD, (int)(2 * RESERVE));
	mallopt(M_TOP_PAD, (int)RESERVE);

	void *volatile grows_the_heap = malloc(MIB(1));
	size_t small = round_up((uintptr_t)start + MIB(1), HUGE_PAGE) - (uintptr_t)start;

	free(grows_the_heap);
	if ((u8 *)sbrk(0) >= start + RESERVE)
		madvise(start + small, RESERVE - small, MADV_HUGEPAGE);
}
