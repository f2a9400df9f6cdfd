#include plain

Uencoder1:%x[mention,vector]
Uencoder2:%x[0,vector]
Uencoder3:%x[outside,vector]
Uattention1:%x[mention,attention]/%x[0,attention]
Uattention2:%x[mention,attention]/%x[outside,attention]
