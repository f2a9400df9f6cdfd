# Li, Kong and Zhou's features for senses: the connective, and the words and tags beside it.
Uconnective1:%x[0,text]
Uword1:%x[start-1,lower]
Uword2:%x[end+1,lower]
Uword3:%x[start-1,lower]/%x[0,text]
Uword4:%x[0,text]/%x[end+1,lower]
Utag1:%x[start,tag]
Utag2:%x[start-1,tag]/%x[0,text]
Utag3:%x[0,text]/%x[end+1,tag]
