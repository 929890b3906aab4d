; `common.scm` and `jsx.scm` hold the rest.

; A constructor function is a type to JSDoc.
((function_declaration name: (_) @name body: (_) @body) @definition.function (#match? @name "^[A-Z]") (#set! space any))
[
  (function_declaration name: (_) @name body: (_) @body)
  (generator_function_declaration name: (_) @name body: (_) @body)
] @definition.function
([
  (function_expression name: (_)? @name body: (_) @body)
  (generator_function name: (_)? @name body: (_) @body)
] @definition.function (#set! scope own))
(arrow_function body: (_) @body) @definition.function
((method_definition name: (_) @name body: (_) @body) @definition.constructor (#eq? @name "constructor"))
(method_definition name: (_) @name body: (_) @body) @definition.function

(class_declaration name: (_) @name body: (_) @body) @definition.class
((class name: (_)? @name body: (_) @body) @definition.class (#set! scope own))
(class_heritage (_) @supertype)
(field_definition property: (_) @name value: (_)? @value) @definition.field
(field_definition "static") @is.static
(assignment_expression left: (member_expression object: (this)) @name right: (_) @value) @definition.variable
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: (function_expression body: (_) @body) @value) @definition.field
  (#eq? @_prototype "prototype") (#set! scope file))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (member_expression property: (_) @_prototype)) @name
      right: [(identifier) (member_expression) (string) (number) (true) (false) (null) (call_expression) (new_expression)] @value) @definition.variable)
  (#eq? @_prototype "prototype"))

(formal_parameters [(assignment_pattern) @is.optional (rest_pattern) @is.variadic])
(formal_parameters (assignment_pattern left: (identifier) @name right: (new_expression) @value) @definition.parameter)
(formal_parameters (_) @name @definition.parameter)
((variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @definition.variable)
  (#set! scope function))
(variable_declarator name: (_) @name value: (_)? @value) @definition.variable

(new_expression constructor: (_) @type arguments: (arguments (_)* @item)?) @expr.new

((comment) @jsdoc (#match? @jsdoc "^/[*][*][^@]*@") (#set! extent comment))
