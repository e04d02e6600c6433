"""Games written with `playout.rules`, to read and copy. Load one as "playout.examples.pig:Pig"."""
