janken_module(recipe USES base dataset synth train)
