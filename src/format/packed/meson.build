sources += files(
  'archive.c',
  'checksum.c',
  'manifest.c',
  'packer.c',
  'zip_list.c',
  'zip_write.c',
)
