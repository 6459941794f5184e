janken_module(run USES base compile dataset link)
