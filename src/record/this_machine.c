#include "record/this_machine.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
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

void this_machine_describe(struct this_machine *machine)
{
	uname(&machine->names);
	machine->kernel_build_id = read_build_id("/sys/kernel/notes");
	machine->now = clock_read(CLOCK_REALTIME);
	machine->boot_time = machine->now - clock_read(CLOCK_BOOTTIME);
	machine->clock_origin = machine->now - clock_read(CLOCK_MONOTONIC);
}

struct build_id this_machine_module_build_id(const char *module)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/%.*s/notes/.note.gnu.build-id",
		 (int)strcspn(module + 1, "]/."), module + 1);
	return read_build_id(path);
}

/* Each line is: name, size, use count, users, state, address. */
bool loaded_module_next(char **list, struct loaded_module *module)
{
	for (const char *line; (line = strsep(list, "\n"));) {
		const char *number = strstr(line, " 0x");
		size_t length = strcspn(line, " ");

		snprintf(module->name, sizeof(module->name), "[%.*s]", (int)length, line);
		module->size = strtoull(line + length, NULL, 10);
		module->address = number ? strtoull(number, NULL, 16) : 0;
		if (module->address)
			return true;
	}
	return false;
}

char *this_machine_modules(struct text *room)
{
	return system_read(room, "/proc/modules") ? (char *)text_string(room) : NULL;
}

u64 this_machine_module_address(const char *name)
{
	struct text room = {0};
	struct loaded_module module;
	u64 address = 0;

	for (char *list = this_machine_modules(&room);
	     !address && loaded_module_next(&list, &module);)
		if (strcmp(module.name, name) == 0)
			address = module.address;
	text_free(&room);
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
