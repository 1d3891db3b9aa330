#include "scene.h"

#include <string.h>

const char spinner[] =
	"#include <stdlib.h>\n#include <time.h>\n"
	"volatile long sink;\n"
	"__attribute__((noinline)) void WORK(void) { for (int i = 0; i < 500000; i++) sink++; }\n"
	"__attribute__((noinline)) void outer(void) { WORK(); sink++; }\n"
	"int main(int count, char **words) {\n"
	"	while (clock() < atol(words[1]) * (CLOCKS_PER_SEC / 1000)) outer();\n"
	"	return 0;\n}\n";

const char jit_source[] =
	"#include <stdio.h>\n#include <sys/mman.h>\n#include <time.h>\n#include <unistd.h>\n"
	"int main(int count, char **words) {\n"
	"	char path[64];\n"
	"	void *code = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANON, -1, 0);\n"
	"	sprintf(path, \"/tmp/perf-%d.map\", getpid());\n"
	"	FILE *map = fopen(count > 1 ? words[1] : path, \"w\");\n"
	"	fprintf(map, \"%lx 10 generated\\nsecret %d\\n\", (long)code, 42);\n"
	"	while (clock() < CLOCKS_PER_SEC / 10);\n"
	"	puts(path);\n"
	"	return count > 1 && symlink(words[1], path);\n}\n";

void prepare(void)
{
	struct run probe = shell(RECORD "-o /dev/null true");

	if (strstr(probe.err, "cannot open cpu-clock"))
		test_skip("this machine does not allow perf_event_open");
	assert_status(probe, 0);
	compile_c("app", spinner, "-O1 -fomit-frame-pointer -DWORK=first_work");
}

size_t samples_in(const char *symbol, int status)
{
	struct run run = ANYPERF("script", "-F", "ip,sym");

	assert_status(run, status);
	return count_occurrences(run.out, symbol);
}
