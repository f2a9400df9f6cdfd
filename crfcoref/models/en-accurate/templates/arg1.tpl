# One row a piece that Arg2 has left of the sentence that the scope stage chose.
# Where it stands from the connective.
Uplace1:%x[0,steps]/%x[0,edge]
Uplace2:%x[0,steps]/%x[connective,text]
Uplace3:%x[0,verbs_between]/%x[0,content]/%x[0,left_gap]
Uplace4:%x[0,verbs_between]/%x[0,content]/%x[0,right_gap]
Uplace5:%x[0,zone]/%x[0,edge]/%x[connective,text]
Uplace6:%x[0,clauses_between]/%x[0,content]/%x[connective.start,deprel]
Uplace7:%x[0,marks_between]/%x[0,right_gap]/%x[connective.start,deprel]
Uplace8:%x[0,zone]/%x[0,enclosed]
Uplace9:%x[0,zone]/%x[connective.start,words_before]/%x[connective.start,deprel]/%x[connective.host,deprel]
Uplace10:%x[0,zone]/%x[connective.start,verbs_around]/%x[connective.start,deprel]/%x[0,edge]
# The way through the tree to the connective's host.
Upath1:%x[0,host_path]
Upath2:%x[0,role]
Upath3:%x[0,role]/%x[0,branch_edge]/%x[connective.host,deprel]
Upath4:%x[0,role]/%x[connective,text]
Upath5:%x[0,role]/%x[branch.conjunction,lower]
Upath6:%x[0,falls]/%x[0,rises]/%x[host_branch,deprel]
Upath7:%x[0,role]/%x[1,role]
Upath8:%x[-1,role]/%x[0,role]
Upath9:%x[0,role]/%x[branch.left_edge,cue]/%x[0,branch_edge]
Upath10:%x[0,role]/%x[branch,predication]/%x[connective.host,predication]
# The piece itself.
Uown1:%x[0,zone]/%x[first,lower]
Uown2:%x[0,zone]/%x[head,lemma]
Uown3:%x[0,zone]/%x[head,deprel]/%x[0,width]/%x[0,content]
Uown4:%x[0,zone]/%x[last,cue]/%x[0,right_gap]
Uown5:%x[0,zone]/%x[head,tense]/%x[connective.host,tense]/%x[head,predication]
# Its left edge.
Uleft1:%x[0,zone]/%x[0,left_gap]/%x[first,cue]/%x[0,content]
Uleft2:%x[0,zone]/%x[before,lemma]
Uleft3:%x[0,zone]/%x[before,deprel]/%x[head,deprel]/%x[0,left_gap]
Uleft4:%x[0,zone]/%x[first-1,cue]/%x[first,cue]
# Its right edge.
Uright1:%x[0,zone]/%x[0,right_gap]/%x[0,content]/%x[1,content]/%x[last+1,cue]
Uright2:%x[0,zone]/%x[after,lemma]
Uright3:%x[0,zone]/%x[after,deprel]/%x[0,right_gap]/%x[after,predication]
Uright4:%x[0,zone]/%x[last+1,lower]/%x[last+2,cue]
Uright5:%x[0,verbs_between]/%x[0,right_gap]/%x[1,content]
# What Arg2 has left.
Uarg1:%x[0,beside_arg2]/%x[0,zone]/%x[0,sides]/%x[connective.start,deprel]
Uarg2:%x[0,zone]/%x[0,sides]/%x[connective,text]/%x[connective.start,punctuation_left]
Uarg3:%x[0,role]/%x[0,sides]/%x[0,verbs_between]
# Other connectives.
Usignal1:%x[0,signals_between]/%x[1,signal]/%x[0,right_gap]
Usignal2:%x[0,zone]/%x[0,signal]/%x[0,left_gap]
B

#! units = 48
#! epochs = 9
Uencoder1:%x[first,vector]
Uencoder2:%x[last,vector]
Uencoder3:%x[sequel,vector]
Uencoder4:%x[connective.start,vector]
Uattention1:%x[head,attention]/%x[connective.host,attention]
Uattention2:%x[head,attention]/%x[connective.start,attention]
Uattention3:%x[first,attention]/%x[connective.end,attention]
Uattention4:%x[head,attention]/%x[before,attention]
