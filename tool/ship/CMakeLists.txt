janken_module(ship USES base dataset)
