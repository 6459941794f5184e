# One set of warnings for the host and every board. They are errors only on request, so that a
# newer compiler than ours does not stop a user's build.
option(JANKEN_WERROR "Treat warnings as errors" OFF)

add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wvla;-Wundef>"
    "$<$<COMPILE_LANGUAGE:C>:-Wformat=2;-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>"
    "$<$<COMPILE_LANGUAGE:C>:-Wno-overlength-strings>"
    $<$<BOOL:${JANKEN_WERROR}>:-Werror>)
