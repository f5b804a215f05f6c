"""The rule learner RL and its transfer variants, TRL and TRL-FM (Ogoe et al. 2015)."""
