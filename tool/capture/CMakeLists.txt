janken_module(capture USES base board dataset link synth workspace)
