sources += files(
  'convert.c',
)
