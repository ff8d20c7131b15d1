discovery_lib = static_library('discovery', 'cyt-beacon.c', dependencies: [base_dep, dependency('gssdp-1.6')])
discovery_dep = declare_dependency(link_with: discovery_lib)
