#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct error no_memory = {ERROR_NO_MEMORY, "out of memory"};

struct error *error_no_memory(void)
{
	return (struct error *)&no_memory;
}

PRINTF_LIKE(3, 0)
static struct error *compose(enum error_kind kind, const char *cause, const char *format,
			     va_list arguments)
{
	char *head;

	if (vasprintf(&head, format, arguments) < 0)
		return error_no_memory();

	size_t size = strlen(head) + (cause ? strlen(cause) : 0) + sizeof(": ");
	struct error *error = malloc(sizeof(*error) + size);

	if (error) {
		char *message = (char *)(error + 1);

		snprintf(message, size, "%s%s%s", head, cause ? ": " : "", cause ? cause : "");
		*error = (struct error){kind, message};
	}
	free(head);
	return error ? error : error_no_memory();
}

struct error *error_new(enum error_kind kind, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct error *error = compose(kind, NULL, format, arguments);
	va_end(arguments);
	return error;
}

struct error *error_from_errno(const char *format, ...)
{
	enum error_kind kind = errno == EPIPE	 ? ERROR_PIPE_CLOSED
			       : errno == ENOMEM ? ERROR_NO_MEMORY
						 : ERROR_FAILED;
	char buffer[128];
	const char *cause = strerror_r(errno, buffer, sizeof(buffer));
	va_list arguments;

	va_start(arguments, format);
	struct error *error = compose(kind, cause, format, arguments);
	va_end(arguments);
	return error;
}

struct error *error_prefix(struct error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct error *longer = compose(error->kind, error->message, format, arguments);
	va_end(arguments);
	error_free(error);
	return longer;
}

void error_free(struct error *error)
{
	if (error != &no_memory)
		free(error);
}

struct error *error_forgive(struct error *error)
{
	if (error && error->kind == ERROR_NO_MEMORY)
		return error;
	error_free(error);
	return NULL;
}

struct error *error_first(struct error *first, struct error *second)
{
	if (!first)
		return second;
	error_free(second);
	return first;
}
