sources += files(
  'recording.c',
  'samples.c',
  'totals.c',
)
