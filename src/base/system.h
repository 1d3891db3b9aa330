/* The small files of /proc and /sys. */
#pragma once

#include "base/text.h"
#include "base/vector.h"

struct numbers {
	VECTOR_MEMBERS(int);
};

/* Replaces `content` with the file that the format names. False with errno. */
bool system_read(struct text *content, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same without the final newline, as a string; NULL with errno. */
const char *system_line(struct text *content, const char *format, ...) PRINTF_LIKE(2, 3);
/* The number in /proc/sys/kernel/NAME. */
long kernel_setting(const char *name, long fallback);
/* In lines of the form "KEY : VALUE", the first value of `key`; no data if there is none. */
struct bytes system_value(struct text *content, const char *key);
/* Raises the limit on open files as far as it goes. False if it was there already. */
bool allow_all_descriptors(void);

/* Adds the numbers of a list such as "0-3,8", each once. False if it is not such a list. */
MUST_CHECK bool numbers_parse(struct numbers *numbers, const char *list);
/* Adds the names in a folder that are numbers, such as the threads of a process. */
MUST_CHECK bool numbers_in_folder(struct numbers *numbers, const char *format, ...)
	PRINTF_LIKE(2, 3);
bool numbers_have(const struct numbers *numbers, int number);
