tests += ['counts', 'scaling']
