tests += ['listing', 'table', 'terminal']
helpers += files('tmux.c', '../report/scene.c')
