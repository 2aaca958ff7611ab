"""The library that the command line and the server call.

The network, the reasoner and the remote clients are imported only where they are used, so that a query starts fast.
"""
