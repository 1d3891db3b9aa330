/* The source files that debug data names. */
#pragma once

#include "binary/binary.h"

/* Larger ones are not read. */
#define SOURCE_FILE_LIMIT MIB(32)

/*
 * Appends the file from the binary's packed recording, from under --symfs or from its path. Debug
 * data is untrusted, so only text that is named like a source file is read.
 */
bool binary_source_text(struct binary *binary, const char *path, struct text *content);
