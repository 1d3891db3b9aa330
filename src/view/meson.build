subdir('describe')
subdir('ls')
subdir('report')
subdir('script')
