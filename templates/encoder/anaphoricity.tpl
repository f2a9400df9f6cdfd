#include plain

#! units = 16
#! epochs = 3
#! dropout = 0.4
Uencoder1:%x[0,vector]
