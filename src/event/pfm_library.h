/* The functions of libpfm4. With pfm.c, a program links either pfm_loaded.c or pfm_linked.c. */
#pragma once

#include <perfmon/pfmlib_perf_event.h>

#include "base/library.h"

#define LIBPFM_FUNCTIONS(F)          \
	F(pfm_initialize)            \
	F(pfm_strerror)              \
	F(pfm_get_os_event_encoding) \
	F(pfm_get_pmu_info)          \
	F(pfm_get_event_info)        \
	F(pfm_get_event_attr_info)   \
	F(pfm_get_event_next)

struct libpfm {
	LIBPFM_FUNCTIONS(LIBRARY_POINTER)
};

MUST_CHECK struct error *libpfm_open(struct libpfm *pfm);
