janken_module(dataset USES base PACKAGES libpng libzip libutf8proc LIBRARIES OpenMP::OpenMP_C)
