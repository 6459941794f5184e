cmake_minimum_required(VERSION 3.25)
project(janken VERSION 0.1.0 LANGUAGES C)

option(JANKEN_TESTS "Build the unit tests (needs cmocka)" OFF)
set(JANKEN_SANITIZE "" CACHE STRING "Sanitizers for host code, as given to -fsanitize=")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/warnings.cmake)
if(JANKEN_SANITIZE)
    # The sanitizers miss a local that is read before it is set, so such reads get wild values.
    add_compile_options(-fsanitize=${JANKEN_SANITIZE} -fno-sanitize-recover=all
                        -ftrivial-auto-var-init=pattern -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${JANKEN_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)

add_subdirectory(core)
add_subdirectory(tool)
include(firmware/host.cmake)
include(packaging/install.cmake)
if(JANKEN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
