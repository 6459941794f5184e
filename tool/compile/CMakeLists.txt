janken_module(compile USES base graph)
# The compiler shares the kernels' parameter layouts, which are not public headers.
target_include_directories(jk_compile PUBLIC ${PROJECT_SOURCE_DIR}/core)
# A fused multiply-add would round otherwise than TensorFlow does, and from one host to the next.
target_compile_options(jk_compile PRIVATE -ffp-contract=off)
