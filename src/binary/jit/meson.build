sources += files(
  'jit_code.c',
  'jit_lines.c',
  'jit_map.c',
)
