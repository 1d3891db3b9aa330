#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

struct error *library_load(const char *soname, const char *package, const char *const *names,
			   void *pointers)
{
	void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL), *found = library;

	for (size_t i = 0; found && names[i]; i++) {
		found = dlsym(library, names[i]);
		memcpy((char *)pointers + i * sizeof(found), (const void *)&found, sizeof(found));
	}
	return found ? NULL
		     : error_new(ERROR_FAILED, "%s; install the package %s", dlerror(), package);
}
