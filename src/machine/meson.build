sources += files(
  'locator.c',
  'machine.c',
  'space.c',
)
