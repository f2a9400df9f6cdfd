#include plain

#! units = 32
#! epochs = 6
Uencoder1:%x[first,vector]
Uencoder2:%x[last,vector]
Uattention1:%x[head,attention]/%x[connective.host,attention]
Uattention2:%x[head,attention]/%x[connective.start,attention]
