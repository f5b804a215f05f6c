"""Which biological functions separate the classes: KDVS (Zycinski et al. 2013), term by term."""
