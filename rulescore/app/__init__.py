"""The app: a server, and a shell that shows the notebooks in one kernel."""
