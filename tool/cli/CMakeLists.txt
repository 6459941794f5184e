# commands/NAME.c defines jk_command_NAME; that is all it takes to add a command.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
set(command_list "")
foreach(command IN LISTS commands)
    cmake_path(GET command STEM name)
    string(APPEND command_list "JK_COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT command_list.inc CONTENT "${command_list}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(janken ${sources})
target_include_directories(janken PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(janken PRIVATE jk_tool)
set_target_properties(janken PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
