tests += ['cursor', 'escape', 'json', 'memory', 'system', 'table', 'text']
