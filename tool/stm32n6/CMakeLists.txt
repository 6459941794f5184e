janken_module(stm32n6 USES base npu ship workspace)
