sources += files(
  'stack.c',
)
