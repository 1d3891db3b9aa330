sources += files(
  'build_ids.c',
  'events.c',
  'features.c',
  'meta_info.c',
)
