janken_module(studio USES base board capture compile dataset deploy eval link synth workspace
              PACKAGES libmicrohttpd LIBRARIES Threads::Threads)

# The page's files go into the executable as they are.
file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(
    OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=page.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${page} embed.cmake
    VERBATIM)
target_sources(jk_studio PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.c)
