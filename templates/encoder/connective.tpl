#include plain

#! units = 64
Uencoder1:%x[0,vector]
Uencoder2:%x[parent,vector]
