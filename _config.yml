title: Credible
author: the Credible authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, lessons, docs, tests, node_modules, book/slides]

# book/_ext/lesson_pages.py runs the pages, and hands them over with their outputs.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]

html:
  extra_footer: Text under CC BY 4.0, code under the MIT licence. Each data set keeps its own terms.

bibtex_bibfiles: [book/references.bib]

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx-mathjax-offline]
  local_extensions:
    citation_style: book/_ext
    data_catalogue: book/_ext
    lesson_pages: book/_ext
  recursive_update: true
  config:
    language: en_GB
    autodoc_typehints: none
    autodoc_member_order: bysource
    bibtex_reference_style: author_year_round
    bibtex_default_style: plain
    html_copy_source: false
    html_css_files: [credible.css]
    html_static_path: [book/_static]
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the plotting code
    nb_code_prompt_hide: Hide the plotting code
    nb_custom_formats:
      .md: [myst_nb.core.read.standard_nb_read, {}, false]
    numfig: false
