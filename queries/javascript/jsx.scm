; A capitalised tag calls a component. Any other is the host's own element.

([(jsx_opening_element name: (identifier) @ignore) (jsx_self_closing_element name: (identifier) @ignore)
  (jsx_closing_element name: (identifier) @ignore)]
  (#match? @ignore "^[a-z]"))
([
  (jsx_opening_element name: (_) @of (jsx_attribute)* @item)
  (jsx_self_closing_element name: (_) @of (jsx_attribute)* @item)
] @expr.call (#match? @of "^[^a-z]|[.]"))
(jsx_attribute . (property_identifier) @key) @entry
