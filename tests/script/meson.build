tests += ['fields', 'filters', 'spaces', 'stacks', 'threads', 'tracepoints']
