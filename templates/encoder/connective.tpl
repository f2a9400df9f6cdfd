#include plain

#! units = 32
Uencoder1:%x[0,vector]
