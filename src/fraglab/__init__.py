"""A laboratory for evolving first-person-shooter bots.

The command line is the public interface. Every module in this package is private.
"""

__version__ = "0.1.0"
