add_executable(app ${JANKEN_APP_SOURCES} board.c meter.c startup.c ../emulated/devices.c)
target_compile_definitions(app PRIVATE JK_APP_MAX_ZONES=4096 JK_VERSION="${JANKEN_VERSION}")
target_link_libraries(app PRIVATE janken::core bearssl veneers)
janken_image(app ${CMAKE_CURRENT_SOURCE_DIR}/app.ld)

add_subdirectory(secure)
