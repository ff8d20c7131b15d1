records_lib = static_library('records',
  'cyt-gradebook.c',
  'cyt-roster.c',
  'cyt-table.c',
  dependencies: [base_dep, cc.find_library('csv', has_headers: 'csv.h')],
)
# Whoever uses it also links wire's values: the server directly, and the window through libcytosol.
records_dep = declare_dependency(link_with: records_lib)
