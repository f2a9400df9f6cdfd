# One row a token. Phrases such as "that is why" do a connective's work, but are not one.
#! threshold = 0.3
Ulex1:%x[0,lower]
Ulex2:%x[-1,lower]/%x[0,lower]
Ulex3:%x[0,lower]/%x[1,lower]
Ulex4:%x[0,lower]/%x[1,lower]/%x[2,lower]
Ulex5:%x[-2,lower]/%x[-1,lower]/%x[0,lower]
Ulex6:%x[-1,lower]/%x[0,lower]/%x[1,lower]
Ulex7:%x[0,lemma]/%x[1,cue]
Ulex8:%x[-1,cue]/%x[0,lemma]
Uplace1:%x[0,lower]/%x[0,words_before]
Uplace2:%x[0,lemma]/%x[0,punctuation_left]/%x[0,punctuation_right]
Uplace3:%x[0,category]/%x[0,words_before]
Usyn1:%x[0,lemma]/%x[0,deprel]
Usyn2:%x[0,lemma]/%x[subject,lower]
Usyn3:%x[0,lower]/%x[parent,lemma]
Usyn4:%x[0,deprel]/%x[parent,deprel]/%x[parent,predication]
Usyn5:%x[0,lower]/%x[0,ahead]
B
