sources += files(
  'build_ids.c',
  'census.c',
  'counts.c',
  'details.c',
  'event_index.c',
  'events.c',
  'features.c',
  'meta_info.c',
  'raw_events.c',
)
