"""One set of 8x8 frames, as sketches print them, and as scripts and people save them."""
