janken_module(quantize USES base graph train)
