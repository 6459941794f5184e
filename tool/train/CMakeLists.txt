janken_module(train USES base LIBRARIES OpenMP::OpenMP_C)

# The kernels rely on unrolling and on fused multiply-adds, in every kind of build.
set_source_files_properties(kernels/portable.c kernels/avx2.c kernels/avx512.c
                            PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast;-fno-math-errno")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set_property(SOURCE kernels/avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
    set_property(SOURCE kernels/avx512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mfma)
endif()
