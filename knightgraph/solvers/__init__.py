"""SAT and MILP jobs, run in a process that can be killed."""
