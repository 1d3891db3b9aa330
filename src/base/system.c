#include "base/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"

/* More than any machine has processors. */
enum { LONGEST_RANGE = 1 << 14 };

PRINTF_LIKE(2, 0) static int open_formatted(int flags, const char *format, va_list arguments)
{
	char path[PATH_MAX];

	if (vsnprintf(path, sizeof(path), format, arguments) < (int)sizeof(path))
		return open(path, flags | O_CLOEXEC);
	errno = ENAMETOOLONG;
	return -1;
}

static bool read_and_close(int fd, struct text *content)
{
	content->length = 0;
	if (fd < 0)
		return false;

	bool ok = file_read_all(fd, content);

	close(fd);
	return ok;
}

bool system_read(struct text *content, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int fd = open_formatted(O_RDONLY, format, arguments);

	va_end(arguments);
	return read_and_close(fd, content);
}

const char *system_line(struct text *content, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int fd = open_formatted(O_RDONLY, format, arguments);

	va_end(arguments);
	if (!read_and_close(fd, content))
		return NULL;
	if (content->length && content->data[content->length - 1] == '\n')
		content->length--;
	return text_string(content);
}

long kernel_setting(const char *name, long fallback)
{
	struct text content = {0};
	const char *line = system_line(&content, "/proc/sys/kernel/%s", name);
	long value = line ? strtol(line, NULL, 10) : fallback;

	text_free(&content);
	return value;
}

struct bytes system_value(struct text *content, const char *key)
{
	const char *at = text_string(content);
	size_t length = strlen(key);

	for (struct bytes line; scan_item(&at, "\n", &line);) {
		const char *start = (const char *)line.data, *end = start + line.size;

		if (strncmp(start, key, length) != 0)
			continue;
		start += length;
		start += strspn(start, " \t");
		if (!scan_char(&start, ':'))
			continue;
		start += strspn(start, " \t");
		return (struct bytes){(const u8 *)start, start < end ? (size_t)(end - start) : 0};
	}
	return (struct bytes){0};
}

bool allow_all_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur == limit.rlim_max)
		return false;
	limit.rlim_cur = limit.rlim_max;
	return !setrlimit(RLIMIT_NOFILE, &limit);
}

bool numbers_parse(struct numbers *numbers, const char *list)
{
	do {
		u64 first, last;

		if (!scan_range(&list, &first, &last) || last > INT_MAX ||
		    last - first > LONGEST_RANGE)
			return false;
		for (u64 number = first; number <= last; number++)
			if (!numbers_have(numbers, (int)number) &&
			    !VECTOR_PUSH(numbers, (int)number))
				return false;
	} while (scan_char(&list, ','));
	return !*list;
}

bool numbers_in_folder(struct numbers *numbers, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int fd = open_formatted(O_RDONLY | O_DIRECTORY, format, arguments);

	va_end(arguments);
	if (fd < 0)
		return false;

	DIR *folder = fdopendir(fd);
	bool ok = true;

	if (!folder) {
		close(fd);
		return false;
	}
	for (const struct dirent *entry; ok && (entry = readdir(folder));) {
		const char *at = entry->d_name;
		u64 number;

		if (scan_unsigned(&at, &number) && !*at)
			ok = VECTOR_PUSH(numbers, (int)number);
	}
	closedir(folder);
	return or_no_memory(ok);
}

bool numbers_have(const struct numbers *numbers, int number)
{
	VECTOR_EACH(numbers, each)
		if (*each == number)
			return true;
	return false;
}
