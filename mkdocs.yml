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
  - The three uses: [discretizing.md, trees.md, comparing.md]
  - Using a tree: [review.md, deploying.md, explorer.md, weka.md]
  - Guides: [study.md, research.md, scorecard.md, bins.md]
  - Reference: [reference/python.md, reference/commands.md, files.md, tree-details.md, method.md]
  - Evidence: [benchmarks.md, paper.md]
  - architecture.md
