# A mention and a candidate, for mention-pair, mention-ranking and antecedent-tree. No link scores 0.
# `task` tells noun phrases, third-person pronouns and the first and second person apart.

# Words
Uwords1:%x[0,match]/%x[anaphor,kind]/%x[candidate,kind]
Uwords2:%x[0,match]/%x[0,words]/%x[anaphor,kind]/%x[anaphor,definiteness]
Uwords3:%x[0,match]/%x[0,specifics]/%x[anaphor,kind]/%x[anaphor,nature]
Uwords4:%x[0,match]/%x[0,same_number]/%x[anaphor,number]/%x[anaphor,definiteness]/%x[0,task]
Uwords5:%x[0,match]/%x[0,same_determiner]/%x[anaphor,definiteness]/%x[candidate,definiteness]/%x[0,task]
Uwords6:%x[0,match]/%x[anaphor,kind]/%x[anaphor,modifiers]/%x[candidate,modifiers]
Uwords7:%x[0,match]/%x[0,heads_between]/%x[anaphor,kind]

# Synonyms, hypernyms and semantic classes
Umeaning1:%x[0,meaning]/%x[0,match]/%x[anaphor,kind]/%x[candidate,kind]
Umeaning2:%x[anaphor,lemma]/%x[candidate,kind]/%x[candidate,nature]
Umeaning3:%x[anaphor,lemma]/%x[candidate,lemma]
Umeaning4:%x[anaphor,sort]/%x[anaphor,noun_class]/%x[candidate,noun_class]/%x[candidate,kind]
Umeaning5:%x[anaphor,sort]/%x[candidate,cluster]
Umeaning6:%x[anaphor,sort]/%x[candidate,kind]/%x[candidate,personhood]/%x[candidate,animacy]
Umeaning7:%x[0,task]/%x[anaphor.parent,lemma]/%x[candidate,nature]

Uagreement1:%x[anaphor,sort]/%x[candidate,sort]/%x[candidate,number]/%x[0,same_nature]
Uagreement2:%x[0,gender_match]/%x[anaphor,kind]/%x[candidate,kind]
Uagreement3:%x[anaphor,sort]/%x[candidate,kind]/%x[candidate,word_gender]
Uagreement4:%x[anaphor,sort]/%x[candidate,tag]/%x[candidate,entity_type]

Udistance1:%x[anaphor,sort]/%x[0,sentences_back]/%x[0,match]
Udistance2:%x[0,task]/%x[anaphor,form]/%x[anaphor,definiteness]/%x[0,words_back]
Udistance3:%x[anaphor,sort]/%x[0,mentions_back]
Udistance4:%x[0,task]/%x[0,rank]/%x[candidate,kind]
Udistance5:%x[anaphor,sort]/%x[candidate,kind]/%x[0,like_pronouns_between]
Udistance6:%x[anaphor,sort]/%x[0,agreeing_between]/%x[0,subjects_between]
Udistance7:%x[0,task]/%x[0,paragraphs_back]/%x[candidate,kind]/%x[anaphor,dialogue]

# Apposition, binding and parallel roles
Usyntax1:%x[0,task]/%x[0,structure]/%x[anaphor,form]/%x[0,match]
Usyntax2:%x[0,task]/%x[0,structure]/%x[anaphor,role]/%x[candidate,role]
Usyntax3:%x[0,task]/%x[0,structure]/%x[anaphor.verb,relation]/%x[anaphor,form]
Usyntax4:%x[0,task]/%x[0,nearness]/%x[anaphor,role]/%x[candidate,role]
Usyntax5:%x[0,task]/%x[0,same_governor]/%x[0,same_verb]/%x[0,same_role]/%x[0,same_case]

Uanaphor1:%x[anaphor,lemma]/%x[anaphor,deprel]
Uanaphor2:%x[anaphor,sort]/%x[anaphor+1,lower]
Uanaphor3:%x[anaphor,sort]/%x[anaphor.parent,lemma]
Uanaphor4:%x[anaphor,sort]/%x[anaphor.parent,tag]/%x[anaphor.parent.right_child,deprel]
Uanaphor5:%x[anaphor.first,lower]
Uanaphor6:%x[anaphor,kind]/%x[anaphor,role]/%x[anaphor.first-1,cue]
Uanaphor7:%x[anaphor,kind]/%x[anaphor,seen]/%x[anaphor,ahead]/%x[anaphor,nature]
Uanaphor8:%x[anaphor,sort]/%x[anaphor,setting]/%x[anaphor,ending]/%x[anaphor,length]
Uanaphor9:%x[anaphor,cluster]
Uanaphor10:%x[anaphor,sort]/%x[anaphor,construction]

Ucandidate1:%x[0,task]/%x[candidate,kind]/%x[candidate,role]
Ucandidate2:%x[anaphor,sort]/%x[candidate,kind]/%x[candidate,definiteness]/%x[candidate,number]
Ucandidate3:%x[0,task]/%x[candidate,kind]/%x[candidate,seen]/%x[candidate,ahead]
Ucandidate4:%x[0,task]/%x[candidate,deprel]/%x[candidate.parent,deprel]
Ucandidate5:%x[0,task]/%x[candidate,kind]/%x[candidate.first-1,cue]
Ucandidate6:%x[0,task]/%x[candidate,kind]/%x[candidate.last+1,cue]
Ucandidate7:%x[0,task]/%x[candidate,order]/%x[candidate,depth]/%x[0,nearness]
Ucandidate8:%x[0,task]/%x[candidate,setting]/%x[candidate,ending]/%x[anaphor,setting]

Uvoice1:%x[anaphor,sort]/%x[candidate,sort]/%x[0,quoting]
Uvoice2:%x[anaphor,sort]/%x[candidate,sort]/%x[0,voices]/%x[0,paragraphs_back]
Uvoice3:%x[anaphor,sort]/%x[0,chain_speaks]/%x[0,addressee]
