project:
  type: website
  render: ["**/*.ipynb"]

format:
  html:
    theme: [default, site/style.scss]
    toc: true
    highlight-style: github
    html-math-method: mathml  # needs no script from another site
    code-overflow: scroll

website:
  navbar:
    search: true
    left:
      - { text: Protect a photo, href: guides/protecting.ipynb }
      - { text: Limits, href: guides/limits.ipynb }
      - { text: Results, href: guides/results.ipynb }
      - { text: Methods, href: guides/methods.ipynb }
  page-navigation: true
  page-footer: MIT licence. Downloaded models keep their own.
  sidebar:
    style: docked
    collapse-level: 2
    contents:
      - { text: Home, href: index.ipynb }
      - section: Your photos
        contents:
          - guides/installing.ipynb
          - guides/protecting.ipynb
          - guides/lab.ipynb
          - guides/verdict.ipynb
          - guides/limits.ipynb
          - guides/models.ipynb
      - section: Research
        contents:
          - guides/results.ipynb
          - guides/methods.ipynb
          - guides/paper.ipynb
          - guides/evaluating.ipynb
          - guides/colab.ipynb
          - guides/new_method.ipynb
      # A new notebook in any of these folders appears by itself.
      - section: How it works
        contents:
          - { section: Methods, contents: "methods/**" }
          - { section: Engine, contents: "engine/**" }
          - { section: Threats, contents: "threats/**" }
          - { section: Research tools, contents: "research/**" }
      - section: Reference
        contents:
          - { section: Photos and jobs, contents: "/*.ipynb" }
          - { section: Networks, contents: "models/**" }
          - { section: Evaluation, contents: "evaluation/**" }
          - { section: Run notebooks, contents: "runs/**" }
          - { section: Widgets, contents: "lab/**" }

metadata-files: [nbdev.yml]
