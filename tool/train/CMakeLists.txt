janken_module(train USES base LIBRARIES OpenMP::OpenMP_C Threads::Threads)

# The kernels rely on unrolling and on fused multiply-adds, in every kind of build.
set_source_files_properties(kernels/portable.c kernels/avx2.c kernels/avx512.c
                            PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast;-fno-math-errno")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set_property(SOURCE kernels/avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
    set_property(SOURCE kernels/avx512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mfma)
endif()

# Lets Python compare the trainer and the quantiser with TensorFlow; the benchmark asks for it.
add_executable(train_driver ${PROJECT_SOURCE_DIR}/tests/drivers/train_driver.c)
target_link_libraries(train_driver PRIVATE jk_quantize jk_dataset)
set_target_properties(train_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              EXCLUDE_FROM_ALL $<NOT:$<BOOL:${JANKEN_TESTS}>>)
