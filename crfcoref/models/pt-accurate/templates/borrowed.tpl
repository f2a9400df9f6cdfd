# A pronoun's candidates, learned on English for use in other languages. A multilingual encoder attends
# alike in all of them, but its vectors tell the language, so they are left out.
#! units = 32
#! epochs = 4
Uattention1:%x[anaphor,attention]/%x[candidate,attention]
Ulikeness1:%x[anaphor,likeness]/%x[candidate,likeness]

Ukind1:%x[anaphor,kind]/%x[candidate,kind]/%x[candidate,definiteness]
Ukind2:%x[anaphor,sort]/%x[candidate,sort]/%x[candidate,nature]
Ukind3:%x[0,same_number]/%x[anaphor,number]/%x[candidate,number]
Ugender1:%x[0,chain_gender]/%x[0,gender_match]
Urole1:%x[candidate,role]/%x[0,nearness]
Udistance1:%x[0,sentences_back]/%x[anaphor,kind]
Udistance2:%x[0,rank]
Utree1:%x[0,structure]/%x[anaphor,role]
Uchain1:%x[0,chain_binding]/%x[anaphor,role]/%x[anaphor,form]
Uchain2:%x[0,chain_size]/%x[0,is_latest]
Uvoice1:%x[0,quoting]/%x[0,chain_speaks]
