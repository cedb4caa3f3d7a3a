# Python and Java with no root: conda env create && conda activate pyweka-ps
name: pyweka-ps
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.10,<3.15  # onnxruntime has no wheel for a Python that has just come out.
  - openjdk>=11
  - pip
  - pip:
      - --editable .[plot,text]
