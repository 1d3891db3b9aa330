sources += files(
  'disassembly.c',
  'function_code.c',
  'got.c',
  'llvm.c',
  'references.c',
)
