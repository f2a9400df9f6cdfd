# Li, Kong and Zhou's features for connectives.
# Words and tags in a window, and their combinations.
Uword1:%x[-2,lower]
Uword2:%x[-1,lower]
Uword3:%x[0,lower]
Uword4:%x[1,lower]
Uword5:%x[2,lower]
Uword6:%x[-1,lower]/%x[0,lower]
Uword7:%x[0,lower]/%x[1,lower]
Utag1:%x[-2,tag]
Utag2:%x[-1,tag]
Utag3:%x[0,tag]
Utag4:%x[1,tag]
Utag5:%x[2,tag]
Utag6:%x[-1,tag]/%x[0,tag]
Utag7:%x[0,tag]/%x[1,tag]
Utag8:%x[0,lower]/%x[0,tag]
Utag9:%x[-1,tag]/%x[0,lower]
Utag10:%x[0,lower]/%x[1,tag]
# The parent's category and its production.
Usyntax1:%x[0,phrase]
Usyntax2:%x[0,production]
Usyntax3:%x[0,lower]/%x[0,phrase]
# The position in the sentence.
Uposition1:%x[0,place]
Uposition2:%x[0,lower]/%x[0,place]
# Punctuation before and after. A sentence's edge counts as punctuation.
Upunctuation1:%x[0,punctuation_left]/%x[0,punctuation_right]
Upunctuation2:%x[0,lower]/%x[0,punctuation_left]/%x[0,punctuation_right]
B
