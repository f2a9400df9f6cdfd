# Does a sentence end at this gap after punctuation? Row 0 is the token after the gap.
# Spaces count only beside quotation marks, since corpora put one before every full stop.
Ubias:
Ulex1:%x[-1,lower]
Ulex2:%x[0,word]
Ulex3:%x[-1,lower]/%x[0,word]
Ulex4:%x[-2,lower]/%x[-1,lower]
Ulex5:%x[-1,lower]/%x[0,casing]
Ulex6:%x[-1,lower]/%x[0,lower]/%x[0,spaced]/%x[1,casing]
Uclass1:%x[-1,word_class]/%x[0,casing]
Uclass2:%x[-2,word_class]/%x[-1,lower]/%x[0,casing]
Ushape1:%x[0,casing]
Ushape2:%x[-1,shape]/%x[0,shape]
Ushape3:%x[-2,shape]/%x[-1,shape]/%x[0,casing]
Ushape4:%x[-1,shape]/%x[0,shape]/%x[1,casing]
Uplace1:%x[0,open_brackets]/%x[-1,shape]
Uplace2:%x[0,words_after]/%x[0,casing]
