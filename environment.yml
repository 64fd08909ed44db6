# conda env create -f environment.yml && conda activate statkit && statkit lab
name: statkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.12,<3.15  # those that the lock serves on every computer
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
