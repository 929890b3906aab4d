; A capitalised tag calls a component. Any other is the host's own element.

([(jsx_opening_element name: (identifier) @ignore) (jsx_self_closing_element name: (identifier) @ignore)
  (jsx_closing_element name: (identifier) @ignore)]
  (#match? @ignore "^[a-z]"))
[(jsx_opening_element name: (_) @of) (jsx_self_closing_element name: (_) @of)] @expr.call
