site_name: playout
site_description: Simulate tabletop games at native speed, and find out which bot is better
use_directory_urls: false  # so that the built pages also open from disk

theme:
  name: readthedocs
  custom_dir: tools/site
  highlightjs: false  # it would come from a CDN; Pygments colours the code instead
extra_css: [manual.css]

markdown_extensions:
  - codehilite: {guess_lang: false, noclasses: true}
  - toc: {permalink: "#", toc_depth: 3}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - Overview: index.md
      - tutorial.md
      - glossary.md
  - Guides:
      - simulate.md
      - write-a-bot.md
      - values.md
      - advice.md
      - arena.md
      - test-a-change.md
      - mixed-tables.md
      - arena-runs.md
      - review.md
      - looking.md
      - tuning.md
      - learning.md
      - rl.md
      - data.md
      - design.md
  - Games:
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
      - add-a-game.md
