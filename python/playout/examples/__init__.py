"""Games in `playout.rules` to read, copy and load, such as "playout.examples.pig:Pig"."""
