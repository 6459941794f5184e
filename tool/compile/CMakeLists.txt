janken_module(compile USES base graph)
# The compiler shares the kernels' parameter layouts, which are not public headers.
target_include_directories(jk_compile PUBLIC ${PROJECT_SOURCE_DIR}/core)
