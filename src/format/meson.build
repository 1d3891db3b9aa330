sources += files(
  'perf/types.c',
)
