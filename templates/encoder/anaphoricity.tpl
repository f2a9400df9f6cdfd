#include plain

#! units = 16
Uencoder1:%x[0,vector]
