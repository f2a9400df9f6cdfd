# Does a sentence end at this gap after punctuation? Row 0 is the token after the gap.
Ubias:
Ulex1:%x[-1,lower]
Ulex2:%x[0,casing]
Ulex3:%x[-1,lower]/%x[0,casing]
Ulex4:%x[-2,shape]/%x[-1,lower]
Ulex5:%x[-1,shape]/%x[0,shape]
Uplace1:%x[0,open_brackets]/%x[-1,shape]
