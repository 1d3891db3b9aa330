sources += files(
  'counting.c',
  'live.c',
  'metrics.c',
  'print.c',
  'report.c',
  'sums.c',
)
