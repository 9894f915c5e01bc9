# For --sdm conda: every job but those that may use a GPU.
# A test keeps these versions equal to requirements.lock.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch=2.13.0=cpu*
  - pip
  - pip:
      - ahocorasick-rs==1.0.3
      - chardet==7.8.0
      - fastexcel==0.22.0
      - filelock==4.7.0
      - huggingface-hub==2.9.0
      - jinja2==3.1.6
      - lightgbm==4.7.0
      - matplotlib==3.11.2
      - msgspec==0.23.0
      - numba==0.68.1
      - numpy==2.4.6
      - openai==3.77.0
      - polars==2.2.0
      - pooch==1.9.0
      - pydantic==2.14.4
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - sentence-transformers==6.3.0
      - tabulate==0.10.0
      - threadpoolctl==3.8.0
      - torch-geometric==2.8.1
      - typer==0.34.0
