janken_module(synth USES base)
# The ray caster's loops become vector code only if sqrt and comparisons have no side effects.
target_compile_options(jk_synth PRIVATE -fno-math-errno -fno-trapping-math)
