# Parts of speech. The vector knows the context, so few other features are needed.
#! l2 = 3
#! units = 96
#! epochs = 3
#! dropout = 0.2
Uencoder1:%x[0,vector]
Uword1:%x[0,lower]
Uword2:%x[0,suffix3]
Uword3:%x[0,shape]/%x[0,place]
Uword4:%x[0,readings]
Uword5:%x[0,cluster]
B
