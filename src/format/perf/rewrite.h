/* Writes any perf.data that we read as a plain, whole, uncompressed one in file mode. */
#pragma once

#include "format/recording.h"

/*
 * Reads the records of `recording`, and writes to the empty regular file `fd` in the given byte
 * order. The file ends where its last section does.
 */
MUST_CHECK struct error *perf_data_rewrite(struct recording *recording, bool big_endian, int fd);
