"""More cases to retrieve from: Mixup, and the imputation of gaps."""
