sources += files(
  'attr_text.c',
  'buildid_list.c',
  'event_list.c',
  'evlist.c',
  'header.c',
  'info.c',
  'info_json.c',
  'info_text.c',
  'sections.c',
  'stats.c',
  'words.c',
)
