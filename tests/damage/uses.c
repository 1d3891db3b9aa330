#include "damage/uses.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_WORDS = 32 };

const struct use uses[] = {
	{"script --header --show-mmap-events -i " INPUT, READS_ALL | NAMES},
	{"script --json -i " INPUT, READS_ALL | NAMES},
	{"report --stdio -i " INPUT, READS_ALL | NAMES},
	{"report --stdio --no-children --sort srcline -i " INPUT, READS_ALL | NAMES},
	{"annotate -i " INPUT, READS_ALL | NAMES},
	{"diff " INPUT " " INPUT, READS_ALL | NAMES},
	{"doctor " INPUT, READS_ALL | NAMES},
	{"info " INPUT, READS_ALL},
	{"stat report -i " INPUT, READS_ALL},
	{"evlist -v -i " INPUT},
	{"buildid-list -i " INPUT},
	{"ls --json " INPUT},
	{"pack -i " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"view " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format folded " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format svg " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format pprof " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format firefox " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format perfetto " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"export --format sqlite " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{"unpack " INPUT " " RESULT, UNPACKS},
	{"convert --unwind -i " INPUT " -o " RESULT, READS_ALL | NAMES | WRITES},
	{0},
};

struct command use_command(const struct use *use, const char *flags)
{
	const char **words = test_alloc((MAX_WORDS + 1) * sizeof(*words));
	char *rest = formatted("%s %s", use->words, use->traits & NAMES ? flags : "");
	size_t count = 0;

	words[count++] = anyperf_path();
	for (const char *word; (word = strtok_r(rest, " ", &rest));) {
		REQUIRE(count < MAX_WORDS);
		words[count++] = word;
	}
	return (struct command){words};
}

static int is_no_dots(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Not fts_open(): in a 32-bit glibc 2.36 under qemu, it finds each folder empty. */
static const char *files_below(const char *folder, bool removes)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_no_dots, alphasort);
	const char *lines = "";

	REQUIRE(count >= 0);
	for (int i = 0; i < count; i++) {
		const char *path = formatted("%s/%s", folder, entries[i]->d_name);
		struct stat status;

		free(entries[i]);
		REQUIRE(lstat(path, &status) == 0);
		if (S_ISDIR(status.st_mode)) {
			lines = formatted("%s%s", lines, files_below(path, removes));
		} else if (S_ISREG(status.st_mode) && !removes) {
			struct bytes content = read_file(path);

			lines = formatted("%s%s %zu %lx\n", lines, path, content.size,
					  crc32_z(0, content.data, content.size));
		}
		REQUIRE(!removes || remove(path) == 0);
	}
	free((void *)entries);
	return lines;
}

const char *results(void)
{
	return files_below(RESULT_FOLDER, false);
}

void clear_results(void)
{
	mkdir(RESULT_FOLDER, 0700);
	files_below(RESULT_FOLDER, true);
}

const char *flags_for(const char *path)
{
	const char *folder = formatted("%.*s", (int)(basename(path) - path), path);

	if (access(formatted("%ssysroot", folder), F_OK) < 0)
		return "";
	/* The link has no blanks in its name. */
	unlink("machine");
	REQUIRE(symlink(folder, "machine") == 0);
	return "--symfs machine/sysroot --kallsyms machine/kallsyms";
}

struct bytes read_unwrapped(const char *path)
{
	const char *ending = strrchr(path, '.');

	if (!ending || strcmp(ending, ".xz") != 0)
		return read_file(path);

	struct run run = RUN("xz", "-dc", path);

	return (struct bytes){(const u8 *)OUTPUT(run), run.out_size};
}

struct bytes packed_form(struct bytes recording, const char *flags)
{
	write_file(INPUT, recording.data, recording.size);
	if (run_command(use_command(&(struct use){"pack -i " INPUT " -o packed", NAMES}, flags))
		    .status != 0)
		return (struct bytes){0};
	return read_file("packed");
}
