tests += ['counts', 'events', 'info', 'sections']
