name: rulescore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.2
  - ipywidgets>=8.1,<8.2
  - pandas>=2.2
  - plotly>=6,<8
  - nbval
  - pip
  # Rulescore itself, and through it anywidget and voila, whose conda-forge builds do not solve with the above.
  - pip:
      - -e .
