janken_module(link USES base ship PACKAGES libserialport)
