subdir('describe')
subdir('report')
subdir('script')
