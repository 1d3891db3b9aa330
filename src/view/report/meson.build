sources += files(
  'graph.c',
  'graph_style.c',
  'graph_text.c',
  'keys.c',
  'report.c',
  'report_json.c',
  'report_text.c',
  'rows.c',
  'task_names.c',
  'trail.c',
)
