# How likely is it that a candidate who played in the tournament is an antecedent?
Uodds1:%x[0,odds]
Uwon1:%x[0,won]
Ukind1:%x[anaphor,sort]/%x[0,won]
