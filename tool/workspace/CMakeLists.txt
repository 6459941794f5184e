janken_module(workspace USES base)
