"""The exceptions that graphkin raises. Each message is one line: what is wrong, where, and what would work."""


class GraphkinError(ValueError):
    """Bad input of any kind. The command line prints the message and exits with status 2."""


class InvalidGraphError(GraphkinError):
    """The parts given do not make a graph."""


class ReadError(GraphkinError):
    """A file cannot be read. The message starts with the file and, where known, the place in it."""


class NotAMachineError(ReadError):
    """A file is something else than a machine, as opposed to a broken machine. In a folder it is passed over."""


class OptionError(GraphkinError):
    """An option has a value that cannot be used."""
