# How likely is it that the words put in a pronoun's place name the right entity?
# No line reads a word, so that other languages can borrow the stage.
Uodds1:%x[0,links]
Uodds2:%x[0,reach]
Uodds3:%x[0,rivals]
Uwording1:%x[0,wording]/%x[0,sort]
Uwording2:%x[0,wording]/%x[0,sureness]
Urun1:%x[0,steps]/%x[0,sort]
Urun2:%x[0,sentences_back]
Uagree1:%x[0,gender_fit]/%x[0,wording]
Uagree2:%x[0,number_fit]/%x[0,sort]
Uagree3:%x[source,nature]/%x[0,sort]
Uchain1:%x[0,chain_phrases]/%x[0,wording]
Uchain2:%x[0,prominence]/%x[0,sort]
Uquote1:%x[0,quoting]
Uform1:%x[0,form]/%x[0,sort]
#! threshold = 0.78
