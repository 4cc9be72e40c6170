"""What a log is made of, and the files and databases that hold one."""
