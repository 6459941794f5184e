janken_module(link USES base PACKAGES libserialport)
