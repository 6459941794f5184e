find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)

# janken_module(NAME [USES module...] [PACKAGES pkg-config-name...] [LIBRARIES target...])
# makes the library jk_NAME of every C file under the current folder.
function(janken_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PACKAGES;LIBRARIES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    list(TRANSFORM arg_USES PREPEND jk_)
    add_library(jk_${name} STATIC ${sources})
    target_include_directories(jk_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tool)
    target_compile_definitions(jk_${name} PUBLIC _GNU_SOURCE JK_VERSION="${PROJECT_VERSION}")
    target_link_libraries(jk_${name} PUBLIC janken::core ${arg_USES} ${arg_LIBRARIES})
    foreach(package IN LISTS arg_PACKAGES)
        pkg_check_modules(${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
        target_link_libraries(jk_${name} PUBLIC PkgConfig::${package})
    endforeach()
    target_link_libraries(jk_tool INTERFACE jk_${name})
endfunction()

# Every module together, for the commands and the unit tests.
add_library(jk_tool INTERFACE)

file(GLOB modules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module IN LISTS modules)
    cmake_path(GET module PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
