janken_module(board USES base dataset link ship synth workspace)
