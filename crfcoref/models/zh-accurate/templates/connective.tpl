# One row a token.
#! threshold = 0.33
#! l2 = 0.5
#! iterations = 60
# The word and its neighbours.
Ulex1:%x[0,lower]
Ulex2:%x[-1,lower]/%x[0,lower]
Ulex3:%x[0,lower]/%x[1,lower]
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
# The other part of a split connective.
Usplit1:%x[0,lower]/%x[sentence_start,lower]
Usplit2:%x[0,lower]/%x[parent.parent.adverb,lower]
Usplit3:%x[0,lower]/%x[previous_conjunction,lower]
Usplit4:%x[0,lower]/%x[next_joint+1,lower]
Usplit5:%x[0,lower]/%x[0,earlier_opening]
# A clause ends at a comma, and the words that open the clauses around it pair with this one.
Uclause1:%x[0,lower]/%x[-1,lower]/%x[1,category]
Uclause2:%x[0,lower]/%x[next_joint,lower]
Uclause3:%x[0,lower]/%x[next_joint-1,lower]
Uclause4:%x[0,lower]/%x[0,words_before]/%x[0,verbs_around]
Uclause5:%x[0,lower]/%x[0,to_verb]
Uclause6:%x[0,lower]/%x[0,from_verb]/%x[0,punctuation_right]
Uclause7:%x[0,lower]/%x[next_joint-1,lower]/%x[next_joint-2,lower]
B

#! units = 64
Uencoder1:%x[0,vector]
Uencoder2:%x[parent,vector]
