# The label of each token's arc to its head.
#! l2 = 2
#! units = 96
#! epochs = 3
#! dropout = 0.2
Uencoder1:%x[0,vector]
Uencoder2:%x[parent,vector]
Uown1:%x[0,cue]/%x[0,side]
Upair1:%x[0,tag]/%x[parent,tag]/%x[0,side]
Upair2:%x[0,cue]/%x[parent,category]/%x[0,side]/%x[0,arc_length]
Uchild1:%x[0,category]/%x[left_child,cue]/%x[parent,category]/%x[0,side]
Uchild2:%x[0,category]/%x[marker,lower]/%x[0,side]
Uchild3:%x[left_nominal,category]/%x[left_verb,tag]/%x[marker,tag]/%x[0,category]/%x[parent,category]
Uchild4:%x[left_edge,cue]/%x[0,side]
Usibling1:%x[0,category]/%x[previous_sibling,cue]/%x[parent,category]/%x[0,side]
