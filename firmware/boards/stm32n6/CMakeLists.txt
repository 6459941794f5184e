# What the user's three STM32Cube projects link: an archive and a linker script each. Nothing here
# needs ST's code. The files under cube/ do, and those projects compile them (docs/stm32n6.md).
set(firmware ${PROJECT_SOURCE_DIR})
set(map ${firmware}/../core/include/janken/stm32n6_map.h)
set(app_port accelerator.c board.c link.c panel.c ranging.c usb_descriptors.c)

# Clang only type-checks the port, against stand-ins for ST's headers, which also serves the linter.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    file(GLOB secure_side CONFIGURE_DEPENDS cube/flash/*.c cube/fsbl/*.c cube/secure/*.c)
    file(GLOB app_side CONFIGURE_DEPENDS cube/app/*.c cube/npu/*.c)
    add_library(stm32n6_checked OBJECT ${app_port} staging.c ${secure_side} ${app_side})
    target_include_directories(stm32n6_checked SYSTEM PRIVATE ${firmware}/../tests/stand_in/include)
    target_link_libraries(stm32n6_checked PRIVATE janken::core)
    set_source_files_properties(${secure_side} PROPERTIES COMPILE_OPTIONS -mcmse)
    return()
endif()

cmake_path(SET output NORMALIZE ${PROJECT_BINARY_DIR}/../stm32n6)
file(MAKE_DIRECTORY ${output})

function(stm32n6_image name)
    string(TOUPPER ${name} macro)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/image.ld.in)
    add_custom_command(OUTPUT ${output}/${name}.ld DEPENDS ${script} ${map} VERBATIM
                       COMMAND ${CMAKE_C_COMPILER} -E -P -x c -D${macro}
                               -I${firmware}/../core/include ${script} -o ${output}/${name}.ld)
    add_library(stm32n6_${name} STATIC ${ARGN} ${output}/${name}.ld
                $<TARGET_OBJECTS:janken_core> $<TARGET_OBJECTS:bearssl>)
    target_link_libraries(stm32n6_${name} PRIVATE janken::core bearssl)
    set_target_properties(stm32n6_${name} PROPERTIES
                          OUTPUT_NAME janken_${name} ARCHIVE_OUTPUT_DIRECTORY ${output})
endfunction()

stm32n6_image(fsbl staging.c)
target_link_libraries(stm32n6_fsbl PRIVATE janken_boot)

stm32n6_image(secure)
target_link_libraries(stm32n6_secure PRIVATE janken_secure)
target_compile_options(stm32n6_secure PRIVATE -mcmse)

stm32n6_image(app ${JANKEN_APP_SOURCES} ${app_port})
target_compile_definitions(stm32n6_app PRIVATE JK_VERSION="${JANKEN_VERSION}")

# An import library may hold nothing but the veneers' symbols.
add_custom_command(OUTPUT ${output}/veneers.o DEPENDS ${firmware}/secure/veneers.S ${map} VERBATIM
                   COMMAND ${CMAKE_C_COMPILER} -c -mcpu=cortex-m55 -mfloat-abi=hard -include ${map}
                           -DJK_VENEER_BASE=JK_N6_VENEERS ${firmware}/secure/veneers.S
                           -o ${output}/veneers.o
                   COMMAND ${CMAKE_OBJCOPY} -R .text -R .data -R .bss -R .ARM.attributes
                           --strip-debug ${output}/veneers.o)
add_custom_target(stm32n6_veneers ALL DEPENDS ${output}/veneers.o)
