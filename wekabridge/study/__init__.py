"""The study of Pitti's 2002 report, run again and compared with what it published."""
