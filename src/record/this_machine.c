#include "record/this_machine.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"

static struct build_id read_build_id(const char *notes_path)
{
	struct stat status;
	u8 notes[KIB(4)];
	int fd = file_open_regular(notes_path, 0, &status);

	if (fd < 0)
		return (struct build_id){0};

	ssize_t size = file_read_at(fd, notes, sizeof(notes), 0);

	close(fd);
	return build_id_from_notes(
		cursor_over((struct bytes){notes, (size_t)MAX(size, 0)}, BYTE_ORDER == BIG_ENDIAN));
}

static u64 read_clock(clockid_t clock)
{
	struct timespec time = {0};

	clock_gettime(clock, &time);
	return nanoseconds_of(time);
}

void this_machine_describe(struct this_machine *machine)
{
	uname(&machine->names);
	machine->kernel_build_id = read_build_id("/sys/kernel/notes");
	machine->now = read_clock(CLOCK_REALTIME);
	machine->boot_time = machine->now - read_clock(CLOCK_BOOTTIME);
	machine->clock_origin = machine->now - read_clock(CLOCK_MONOTONIC);
}

struct build_id this_machine_module_build_id(const char *module)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/%.*s/notes/.note.gnu.build-id",
		 (int)strcspn(module + 1, "]/."), module + 1);
	return read_build_id(path);
}

/* Each line is: name, size, use count, users, state, address. */
u64 this_machine_module_address(const char *module)
{
	FILE *list = fopen("/proc/modules", "re");
	size_t length = strcspn(module + 1, "]"), capacity = 0;
	char *line = NULL;
	u64 address = 0;

	if (!list)
		return 0;
	while (!address && getline(&line, &capacity, list) > 0) {
		const char *number = strstr(line, " 0x");

		if (number && strncmp(line, module + 1, length) == 0 && line[length] == ' ')
			address = strtoull(number, NULL, 16);
	}
	free(line);
	fclose(list);
	return address;
}

struct bytes this_machine_vdso(void)
{
	ElfW(Ehdr) *header = (void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(*-no-int-to-ptr) */

	if (!header)
		return (struct bytes){0};
	/* The section headers come last. */
	return (struct bytes){(const u8 *)header,
			      header->e_shoff + (size_t)header->e_shnum * header->e_shentsize};
}

/* Empty if the process is gone. */
static const char *read_about_process(u64 pid, const char *file, struct text *text)
{
	return system_line(text, "/proc/%" PRIu64 "/%s", pid, file) ?: "";
}

u64 this_machine_process_start(u64 pid)
{
	enum { FIELDS_FROM_NAME_TO_START = 20 };
	struct text text = {0};
	const char *at = strrchr(read_about_process(pid, "stat", &text), ')');

	for (int i = 0; at && i < FIELDS_FROM_NAME_TO_START; i++)
		at = strchr(at + 1, ' ');

	u64 ticks = at ? strtoull(at, NULL, 10) : 0;

	text_free(&text);
	return ticks * (NS_PER_SECOND / (u64)sysconf(_SC_CLK_TCK));
}

u64 this_machine_inner_pid(u64 pid)
{
	struct text text = {0};
	char *at = strstr(read_about_process(pid, "status", &text), "\nNSpid:");
	u64 inner = 0;

	for (at = at ? at + strlen("\nNSpid:") : NULL; at && *at == '\t';)
		inner = strtoull(at + 1, &at, 10);
	text_free(&text);
	return inner;
}
