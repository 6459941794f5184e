janken_module(deploy USES board link ship workspace)
