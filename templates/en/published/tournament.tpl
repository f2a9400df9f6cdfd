# The twin-candidate features of Kim, Seo, Kim and Choi. Lengths, counts and distances are in steps.

# Personal or possessive, third person, reflexive, capitalised, and the tags around it
Upronoun1:%x[pronoun,tag]
Upronoun2:%x[pronoun,person]
Upronoun3:%x[pronoun,form]
Upronoun4:%x[pronoun,casing]
Upronoun5:%x[pronoun.word-1,tag]
Upronoun6:%x[pronoun.word+1,tag]
Upronoun7:%x[pronoun.word-2,tag]/%x[pronoun.word-1,tag]/%x[pronoun,tag]/%x[pronoun.word+1,tag]/%x[pronoun.word+2,tag]

# Length, pronoun, indefinite or demonstrative, its tag and those beside it, and how often it has occurred
Ucandidate1:%x[earlier.candidate,length]
Ucandidate2:%x[later.candidate,length]
Ucandidate3:%x[earlier.candidate,person]
Ucandidate4:%x[later.candidate,person]
Ucandidate5:%x[earlier.candidate,definiteness]
Ucandidate6:%x[later.candidate,definiteness]
Ucandidate7:%x[earlier.candidate,tag]
Ucandidate8:%x[later.candidate,tag]
Ucandidate9:%x[earlier.candidate.first-1,tag]
Ucandidate10:%x[later.candidate.first-1,tag]
Ucandidate11:%x[earlier.candidate.last+1,tag]
Ucandidate12:%x[later.candidate.last+1,tag]
Ucandidate13:%x[earlier.candidate,seen]
Ucandidate14:%x[later.candidate,seen]

Udistance1:%x[earlier,sentences_back]
Udistance2:%x[later,sentences_back]
Udistance3:%x[earlier,words_back]
Udistance4:%x[later,words_back]
