"""The built-in apps, a file each."""
