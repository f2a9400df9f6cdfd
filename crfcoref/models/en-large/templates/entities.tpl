# Named entities, as BIO spans.
Ulex1:%x[0,word]
Ulex2:%x[-1,lower]/%x[0,casing]
Ulex3:%x[1,lower]/%x[0,casing]
Ulex4:%x[0,suffix3]/%x[0,casing]
Utag1:%x[0,tag]/%x[0,shape]
Utag2:%x[-1,tag]/%x[0,tag]
Utag3:%x[0,tag]/%x[1,tag]
Utag4:%x[-2,cue]/%x[-1,cue]/%x[0,category]
Utag5:%x[0,category]/%x[1,cue]/%x[2,cue]
Ulexicon1:%x[0,name_gender]/%x[0,category]/%x[-1,category]
Ulexicon2:%x[0,noun_class]/%x[0,category]
Ulexicon3:%x[0,word_gender]/%x[0,animacy]/%x[0,category]
Ulexicon4:%x[0,word_class]/%x[0,casing]
Ulexicon5:%x[-1,word_class]/%x[0,casing]
Ulexicon6:%x[-1,noun_class]/%x[0,casing]
Ulexicon7:%x[1,verb_class]/%x[1,tag]/%x[0,category]
Ulexicon8:%x[0,concept]/%x[0,category]
Ucluster1:%x[0,cluster]/%x[0,casing]
B

#! l2 = 3
#! units = 32
Uencoder1:%x[0,vector]
