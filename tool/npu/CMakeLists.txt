janken_module(npu USES base graph)
