"""Speed beside the fastest other libraries, measured in the same run."""
