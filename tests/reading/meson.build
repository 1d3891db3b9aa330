helpers += files('story.c')
tests += ['damage', 'inputs', 'large', 'layouts', 'order', 'real', 'samples']
