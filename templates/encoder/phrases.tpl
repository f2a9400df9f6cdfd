#include plain

#! l2 = 4
Uencoder1:%x[anaphor,vector]
Uencoder2:%x[candidate,vector]
Uattention1:%x[anaphor,attention]/%x[candidate,attention]
Uattention2:%x[anaphor.first,attention]/%x[candidate,attention]
Ulikeness1:%x[anaphor,likeness]/%x[candidate,likeness]
