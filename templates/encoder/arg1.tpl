#include plain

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
