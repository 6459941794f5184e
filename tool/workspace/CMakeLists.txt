janken_module(workspace USES base compile dataset eval quantize recipe train)
