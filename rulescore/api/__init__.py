"""The Python interface: results and answers as pandas tables and plotly figures."""
