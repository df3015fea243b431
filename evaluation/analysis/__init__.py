"""Statistics on arrays, with no Django.

Modules write `scipy.sparse.x`, so that SciPy loads a part only when it is used: printing a stored
ROUGE table takes less time than those imports would.
"""
