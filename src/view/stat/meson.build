sources += files(
  'counting.c',
  'live.c',
  'metrics.c',
  'print.c',
  'report.c',
  'script.c',
  'sums.c',
)
