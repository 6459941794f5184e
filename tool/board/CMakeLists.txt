janken_module(board USES base dataset link synth workspace)
