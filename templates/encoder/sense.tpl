#include plain

#! units = 32
#! epochs = 6
Uencoder1:%x[start,vector]
