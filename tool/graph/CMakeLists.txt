janken_module(graph USES base)
# See compile/CMakeLists.txt.
target_compile_options(jk_graph PRIVATE -ffp-contract=off)
