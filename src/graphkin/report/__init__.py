"""Results as people read them: terminal lines, JSON, Markdown, CSV, SVG and HTML. Nothing here prints or writes."""
