usage:
  mandatory-flags:
    desc: The workflow imports the exprbench package, so install that first with `pip install .` in a clone.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
