janken_module(graph USES base)
