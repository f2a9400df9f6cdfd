# How likely is it that a relation is right?
Uodds1:%x[0,odds]
Ukind1:%x[0,text]
Ukind2:%x[0,sense2]
