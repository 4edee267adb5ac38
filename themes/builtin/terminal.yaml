# The terminal's own sixteen colours. Any theme falls back on these where there are no more.
muted: faint
success: green
danger: red
border: faint
added: green
removed: red
added-line: default
removed-line: default
title: magenta bold
keyword: magenta
string: green
comment: faint italic
dark:
  roles: [cyan, magenta, green, yellow, bright-blue, bright-red]
  accent: cyan
  warning: yellow
  focus: cyan
  heading: cyan bold
  code: yellow
  link: cyan underline
  type: cyan
  function: bright-blue
  number: yellow
light:
  # Yellow and cyan are hard to read on white.
  roles: [blue, magenta, green, red]
  accent: blue
  warning: magenta
  focus: blue
  heading: blue bold
  code: blue
  link: blue underline
  type: blue
  function: blue
  number: red
