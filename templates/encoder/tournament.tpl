#include plain

#! units = 96
#! dropout = 0.25
Uencoder1:%x[anaphor,vector]
Uencoder2:%x[candidate,vector]
Uattention1:%x[anaphor,attention]/%x[candidate,attention]
Ulikeness1:%x[anaphor,likeness]/%x[candidate,likeness]
