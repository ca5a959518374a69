"""The rules for whole theorems.

They reason in a total reading, in which each undefined term has some value: 1/0 is 0, a function that is written out
keeps its formula outside its domain, a mean is extended linearly to the functions that have none, and all else is
arbitrary. A formula that is defined means the same in both readings, and its definedness is itself a formula.
"""
