//! Tables, plots and an offline page from the results of regpat sweeps.
