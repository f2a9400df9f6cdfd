# Does this pronoun have an antecedent?
Upass1:%x[0,first_pass]
Upronoun1:%x[0,kind]
Upronoun2:%x[0,sort]
Upronoun3:%x[0,form]
