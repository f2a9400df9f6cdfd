# Li, Kong and Zhou's features for Arg2. No line names the anchors first, last or head, so a row is a word.
# The word and its context.
Uword1:%x[0,lower]
Uword2:%x[-1,lower]
Uword3:%x[1,lower]
Uword4:%x[0,tag]
Uword5:%x[-1,tag]/%x[0,tag]
Uword6:%x[0,tag]/%x[1,tag]
Uword7:%x[0,left_gap]/%x[0,right_gap]
# Where it stands from the connective, which is no row itself.
Uconnective1:%x[0,steps]
Uconnective2:%x[0,zone]/%x[connective,text]
# The connective's sense at the first level.
Usense1:%x[0,sense1]
# The way through the tree from the word to the connective.
Upath1:%x[0,path]
B
