janken_module(eval USES base dataset recipe train LIBRARIES OpenMP::OpenMP_C)
