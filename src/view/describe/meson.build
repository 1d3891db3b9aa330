sources += files(
  'attr_text.c',
  'header.c',
  'info.c',
  'info_json.c',
  'info_text.c',
  'lists.c',
  'sections.c',
  'stat_metrics.c',
  'stat_report.c',
  'stat_script.c',
  'stat_sums.c',
  'words.c',
)
