"""MIDClass: expression intervals, their maximal frequent itemsets per class, and pruning."""
