"""What any part of the engine runs on: threads, progress, caches, compiled code and folders."""
