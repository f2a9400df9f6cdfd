#include plain

#! units = 16
#! epochs = 6
Uencoder1:%x[head,vector]
Uattention1:%x[head,attention]/%x[host,attention]
Uattention2:%x[head,attention]/%x[start,attention]
Uattention3:%x[last,attention]/%x[start,attention]
Ulikeness1:%x[head,likeness]/%x[host,likeness]
