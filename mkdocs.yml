# Zensical builds the site from this file.
site_name: playout
site_description: Simulate tabletop games at native speed, and find out which bot is better
use_directory_urls: false  # so that the built pages also open from disk

theme:
  custom_dir: tools/site
  font: false  # it would come from a CDN
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

extra_css: [manual.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: "#", toc_depth: 3}

validation:
  invalid_links: true
  invalid_link_anchors: true

nav:
  - Start:
      - Overview: index.md
      - tutorial.md
      - glossary.md
  - Writing bots:
      - simulate.md
      - write-a-bot.md
      - values.md
      - search.md
  - Comparing bots:
      - arena.md
      - contests.md
      - review.md
      - looking.md
  - Learning:
      - tuning.md
      - learning.md
      - rl.md
      - data.md
      - research.md
  - Games:
      - add-a-game.md
      - game-rules.md
      - design.md
      - gops.md
      - solver.md
      - copenhagen.md
      - longshot.md
  - Reference:
      - reference.md
      - commands.md
      - bots.md
      - randomness.md
      - performance.md
  - Internals:
      - architecture.md
      - built-in-games.md
