sources += files(
  'facts.c',
  'ls.c',
  'table.c',
)
