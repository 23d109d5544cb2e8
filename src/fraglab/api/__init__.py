"""What `fraglab` exports. The command line is written with it too."""
