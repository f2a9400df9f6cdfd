#include plain

#! units = 64
#! epochs = 5
Uencoder1:%x[start,vector]
Uencoder2:%x[host,vector]
Uencoder3:%x[counterpart,vector]
Uencoder4:%x[before,vector]
Uencoder5:%x[final,vector]
Ugist1:%x[start,gist]
Ugist2:%x[earlier,gist]
Uattention1:%x[host,attention]/%x[counterpart,attention]
Ulikeness1:%x[host,likeness]/%x[counterpart,likeness]
