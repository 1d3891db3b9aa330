sources += files(
  'attr_text.c',
  'buildid_list.c',
  'event_list.c',
  'header.c',
  'info.c',
  'info_json.c',
  'info_text.c',
  'lists.c',
  'sections.c',
  'stat_script.c',
  'words.c',
)
