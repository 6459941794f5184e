# The target `bearssl`: the system's library on the host, and for a board the few files that
# SHA-256 and P-256 need. Their sources are in the folder that the environment's JANKEN_BEARSSL
# names, or else are fetched into the build tree.
include_guard(GLOBAL)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_SYSTEM_NAME STREQUAL "Linux")
    find_library(BEARSSL_LIBRARY bearssl REQUIRED)
    add_library(bearssl INTERFACE)
    target_link_libraries(bearssl INTERFACE ${BEARSSL_LIBRARY})
    return()
endif()

# Remembered, since a later `make` may configure again without it. A relative path starts where
# `make` is run, which is not where this is.
if(NOT "$ENV{JANKEN_BEARSSL}" STREQUAL "")
    file(REAL_PATH "$ENV{JANKEN_BEARSSL}" named BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../..)
    set(JANKEN_BEARSSL ${named} CACHE PATH "BearSSL's sources" FORCE)
endif()
set(bearssl_folder "${JANKEN_BEARSSL}")
if(NOT bearssl_folder)
    # The builds of one board lie side by side, and share a copy.
    cmake_path(SET bearssl_folder NORMALIZE "${CMAKE_BINARY_DIR}/../bearssl")
    file(LOCK ${bearssl_folder}.lock)
    if(NOT EXISTS ${bearssl_folder})
        message(STATUS "Fetching BearSSL's sources with apt-get")
        execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../../scripts/fetch-bearssl
                                ${bearssl_folder})
    endif()
    file(LOCK ${bearssl_folder}.lock RELEASE)
endif()
if(NOT EXISTS ${bearssl_folder}/inc/bearssl.h)
    message(FATAL_ERROR "${bearssl_folder} does not hold BearSSL's sources. Unpack BearSSL 0.6 "
                        "somewhere, and set JANKEN_BEARSSL to that folder.")
endif()

set(bearssl_sources
    codec/ccopy.c codec/dec32be.c codec/enc32be.c hash/sha2small.c ec/ec_p256_m31.c
    ec/ec_secp256r1.c ec/ec_secp384r1.c ec/ec_secp521r1.c ec/ecdsa_i31_bits.c
    ec/ecdsa_i31_vrfy_raw.c int/i31_add.c int/i31_bitlen.c int/i31_decmod.c int/i31_decode.c
    int/i31_encode.c int/i31_fmont.c int/i31_iszero.c int/i31_modpow.c int/i31_montmul.c
    int/i31_muladd.c int/i31_ninv31.c int/i31_rshift.c int/i31_sub.c int/i31_tmont.c
    int/i32_div32.c)
list(TRANSFORM bearssl_sources PREPEND ${bearssl_folder}/src/)
add_library(bearssl STATIC ${bearssl_sources})
target_include_directories(bearssl SYSTEM PUBLIC ${bearssl_folder}/inc
                           PRIVATE ${bearssl_folder}/src)
target_compile_options(bearssl PRIVATE -w -ffunction-sections -fdata-sections)
set_target_properties(bearssl PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
