#include plain

#! l2 = 3
#! units = 32
Uencoder1:%x[0,vector]
