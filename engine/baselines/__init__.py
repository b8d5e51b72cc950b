"""The reference methods that recipes are measured against, one file each."""
