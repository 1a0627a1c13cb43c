site_name: pyweka_lpdisc
site_dir: build/site
theme: readthedocs
hooks: [scripts/reference.py]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - install.md
  - tutorial.md
  - Guides: [explorer.md, scorecard.md, discretizing.md, trees.md, weka.md]
  - Reference: [reference/python.md, reference/commands.md, files.md, method.md]
  - Evidence: [benchmarks.md, paper.md]
  - architecture.md
