"""C4.5 decision trees that equal those of Weka's J48. docs/c45.md gives the rules."""
