# The freestanding core. A user's firmware can add this folder alone and link janken::core.
cmake_minimum_required(VERSION 3.20)
project(janken_core LANGUAGES C)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(janken_core STATIC ${sources})
add_library(janken::core ALIAS janken_core)
target_compile_features(janken_core PUBLIC c_std_11)
target_compile_options(janken_core PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(janken_core PUBLIC include PRIVATE .)
