# One row a token.
#! threshold = 0.4
# The word and its neighbours.
Ulex1:%x[0,lower]
Ulex2:%x[-1,lower]/%x[0,lower]
Ulex3:%x[0,lower]/%x[1,lower]
Ulex4:%x[0,word]
Ulex5:%x[0,lower]/%x[1,lower]/%x[2,lower]
Ulex6:%x[-2,lower]/%x[-1,lower]/%x[0,lower]
Ulex7:%x[0,lower]/%x[-1,cue]/%x[1,cue]
Ulex8:%x[0,lower]/%x[1,family]
# Tags.
Utag1:%x[0,lower]/%x[0,tag]/%x[1,tag]
Utag2:%x[0,lower]/%x[-1,tag]
# Its place.
Uplace1:%x[0,lower]/%x[0,punctuation_left]/%x[0,punctuation_right]
Uplace2:%x[0,family]/%x[0,punctuation_left]/%x[0,punctuation_right]
Uplace3:%x[0,category]/%x[0,opens_paragraph]/%x[0,words_before]
Uplace4:%x[0,lower]/%x[0,enclosure]
# The tree.
Usyn1:%x[0,lower]/%x[0,deprel]
Usyn2:%x[0,cluster]/%x[0,deprel]
Usyn3:%x[0,lower]/%x[parent,lemma]
Usyn4:%x[0,deprel]/%x[parent,deprel]/%x[parent,predication]/%x[parent.parent,predication]
Usyn5:%x[0,lower]/%x[next_sibling,deprel]/%x[previous_sibling,deprel]
Usyn6:%x[0,lower]/%x[parent,predication]
# Whether clauses stand on both sides, told without the tree.
Uwin1:%x[0,lower]/%x[next_content,tag]/%x[next_content+1,tag]
Uwin2:%x[0,lower]/%x[next_verb,tag]/%x[previous_verb,tag]
Uwin3:%x[0,lower]/%x[0,ahead]
Uwin4:%x[0,lower]/%x[0,behind]
Uwin5:%x[0,tag]/%x[0,ahead]/%x[0,punctuation_left]
Uwin6:%x[0,tag]/%x[0,to_verb]/%x[0,from_verb]
# Whether it joins two words of a kind, as "and" does between nouns.
Ulike1:%x[0,lower]/%x[-1,tag]/%x[1,tag]
Ulike2:%x[0,lower]/%x[0,flanks]/%x[1,category]
Ulike3:%x[0,lower]/%x[previous_verb,tag]/%x[previous_verb-1,category]/%x[1,category]
# The other part of a split connective.
Usplit1:%x[0,lower]/%x[sentence_start,lower]
Usplit2:%x[0,lower]/%x[parent.parent.adverb,lower]
Usplit3:%x[0,lower]/%x[previous_conjunction,lower]
Usplit4:%x[0,lower]/%x[next_joint+1,lower]
Usplit5:%x[0,lower]/%x[0,earlier_opening]
B
