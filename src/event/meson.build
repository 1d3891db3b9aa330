sources += files(
  'attr.c',
  'generic.c',
  'name.c',
)
