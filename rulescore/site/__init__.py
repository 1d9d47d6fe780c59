"""The whole product as a static site: the same notebooks and Python, run in the visitor's browser by Pyodide."""
