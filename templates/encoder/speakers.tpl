#include plain

#! units = 16
#! epochs = 10
#! dropout = 0.4
Uencoder1:%x[speaker,vector]
Uattention1:%x[first_word,attention]/%x[speaker,attention]
