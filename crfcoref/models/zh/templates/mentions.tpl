# Is this phrase in a chain? The corpus is dialogue alone, so these are coarse enough to drop next to nothing.
Ukind1:%x[0,kind]
Urepeat1:%x[0,kind]/%x[0,seen]
