janken_module(base PACKAGES jansson libcrypto LIBRARIES m Threads::Threads)
