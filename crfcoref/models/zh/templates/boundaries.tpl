# Which token does a mention begin or end with? The corpus's spans are noisy, so this only weighs the tree's edge.
Ufit1:%x[0,end]/%x[0,fit]
Uname1:%x[0,cuts_name]
Uname2:%x[0,unbalanced]
