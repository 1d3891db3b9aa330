#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* The loader gives no errno when it finds no room for a library. */
static struct error *failure_of(const char *package)
{
	bool lacks_memory = errno == ENOMEM;
	const char *cause = dlerror();

	if (lacks_memory || errno == ENOMEM || strstr(cause, "failed to map") ||
	    strstr(cause, "cannot map"))
		return error_new(ERROR_NO_MEMORY, "out of memory (%s)", cause);
	return error_new(ERROR_FAILED, "%s; install the package %s", cause, package);
}

struct error *library_load(const char *soname, const char *package, const char *const *names,
			   void *pointers)
{
	errno = 0;

	void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL), *found = library;

	for (size_t i = 0; found && names[i]; i++) {
		found = dlsym(library, names[i]);
		memcpy((char *)pointers + i * sizeof(found), (const void *)&found, sizeof(found));
	}
	return found ? NULL : failure_of(package);
}
