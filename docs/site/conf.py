"""Sphinx's settings. The sources are gathered by __main__.py."""

import quetwidgets
from docs.site.reference import rewrite_docstring

project = html_title = "quetwidgets"
release = quetwidgets.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_published"]

# As on GitHub.
myst_heading_anchors = 6
myst_enable_extensions = ["html_image", "strikethrough"]
smartquotes = False
highlight_language = "text"

default_role = "literal"
add_module_names = False
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 160

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_logo = html_favicon = "static/logo.svg"
html_copy_source = html_show_copyright = html_show_sphinx = False
html_use_index = html_domain_indices = False


def _colors(back, card, line, soft, ink, accent, bad, bad_tint):
    return {
        "color-background-primary": back,
        "color-background-secondary": card,
        "color-background-border": line,
        "color-foreground-primary": ink,
        "color-foreground-secondary": soft,
        "color-foreground-muted": soft,
        "color-brand-primary": accent,
        "color-brand-content": accent,
        "color-brand-visited": accent,
        "color-problematic": bad,
        "color-bad-tint": bad_tint,
    }


# The boards' own colors.
_LIGHT = "#fffefb #f6f3ea #e2ddcd #585f6c #22262e #1c59b5 #b5202c #fce9e8"
_DARK = "#1a1d23 #262b34 #3a404c #b0b6c2 #eeebe3 #8fbaff #ff979b #452528"
html_theme_options = {
    "light_css_variables": _colors(*_LIGHT.split()),
    "dark_css_variables": _colors(*_DARK.split()),
    "top_of_page_buttons": [],
}


def setup(app):
    app.connect("autodoc-process-docstring", rewrite_docstring)
