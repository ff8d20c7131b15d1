assets_lib = static_library('assets',
  'cyt-assets.c',
  'cyt-http.c',
  'cyt-origins.c',
  dependencies: [base_dep, soup_dep],
  pic: true,
)
assets_dep = declare_dependency(link_with: assets_lib, dependencies: base_dep)
