sources += files(
  'convert.c',
  'diagnosis.c',
  'doctor.c',
  'pack.c',
  'unpack.c',
  'usage.c',
)
subdir('list')
