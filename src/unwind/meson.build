sources += files(
  'expression.c',
  'mend.c',
  'registers.c',
  'sites.c',
  'stack.c',
  'unwinder.c',
  'vdso.c',
)
