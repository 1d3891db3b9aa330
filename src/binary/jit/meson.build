sources += files(
  'disputes.c',
  'jit_code.c',
  'jit_lines.c',
  'jit_map.c',
)
