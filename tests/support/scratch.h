/* Files. Relative paths lie in the test's own folder. */
#pragma once

#include "support/test.h"

/* Called around each test. */
bool scratch_enter(void);
bool scratch_leave(void);

/* The absolute form of a path in the test's folder. */
char *scratch_path(const char *name);
/* The absolute path of a file under tests/fixtures. */
char *fixture(const char *name);
/* The same under the build's folder. */
char *build_path(const char *name);

/* These make missing folders on the way. */
void write_file(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);
void copy_file(const char *from, const char *to);

/* The content is followed by a NUL. */
struct bytes read_and_close(int fd);
struct bytes read_file(const char *path);
const char *read_text(const char *path);
