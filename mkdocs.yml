# `make docs` builds this. docs/site/hooks.py lays the site out as the repository is.
site_name: fraglab
site_dir: build/site
strict: true
use_directory_urls: false  # so that it opens from the disk
watch: [README.md, CHANGELOG.md, CONTRIBUTING.md, examples, src]
hooks: [docs/site/hooks.py]
exclude_docs: |
  site/*.py
  site/__pycache__/
  figures/
extra_css: [docs/site/tables.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # it would come from another host
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette: {primary: blue grey}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/site/keywords.py]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            filters: ["!^_", "^__call__$"]
            members_order: source

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # as GitHub does

nav:
  - Home: README.md
  - Start here:
      - For students: docs/tutorial.md
      - For RL researchers: docs/rl.md
      - For server owners: docs/servers.md
      - docs/glossary.md
  - Play:
      - docs/modes.md
      - docs/teams.md
      - docs/maps.md
      - docs/learned.md
      - docs/champion.md
      - docs/real-game.md
      - docs/playing.md
      - docs/replays.md
  - Evolve and adapt:
      - docs/evolution.md
      - docs/inputs.md
      - docs/combat.md
      - docs/adaptation.md
      - docs/vision.md
      - docs/reports.md
      - docs/clusters.md
  - Reinforcement learning:
      - docs/environments.md
      - docs/observers.md
      - docs/senses.md
      - docs/policies.md
  - Papers reproduced:
      - docs/gerrits.md
      - docs/bakkes.md
      - docs/parker.md
  - Reference:
      - docs/commands.md
      - docs/api.md
      - docs/reference.md
      - docs/files.md
      - docs/arena.md
      - docs/speed.md
  - The project:
      - docs/architecture.md
      - CONTRIBUTING.md
      - CHANGELOG.md
