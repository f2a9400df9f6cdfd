# How likely is it that the nearest noun phrase of a pronoun's chain is what it refers to?
# A run of pronouns whose mean probability is under the threshold is left without a noun phrase.
#! threshold = 0.2
Uodds1:%x[0,odds]
Uodds2:%x[0,direct]
Ukind1:%x[pronoun,sort]/%x[referent,kind]
Udistance1:%x[0,sentences_back]
