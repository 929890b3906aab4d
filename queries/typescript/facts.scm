; `../javascript/common.scm` holds the rest.

; Functions

[
  (function_declaration name: (_) @name return_type: (_)? @type body: (_) @body)
  (generator_function_declaration name: (_) @name return_type: (_)? @type body: (_) @body)
] @definition.function
([
  (function_expression name: (_)? @name return_type: (_)? @type body: (_) @body)
  (generator_function name: (_)? @name return_type: (_)? @type body: (_) @body)
] @definition.function (#set! scope own))
(arrow_function return_type: (_)? @type body: (_) @body) @definition.function
((method_definition name: (_) @name body: (_) @body) @definition.constructor (#eq? @name "constructor"))
((method_signature name: (_) @name) @definition.constructor @is.declaration (#eq? @name "constructor"))
(method_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
[
  (function_signature name: (_) @name return_type: (_)? @type)
  (method_signature name: (_) @name return_type: (_)? @type)
  (abstract_method_signature name: (_) @name return_type: (_)? @type)
] @definition.function @is.declaration
[(function_type return_type: (_) @type) (constructor_type type: (_) @type)] @definition.function
([(call_signature return_type: (_)? @type) (construct_signature type: (_)? @type)] @definition.function
  (#set! name "()"))
((index_signature name: (_)? @ignore type: (_) @type) @definition.function (#set! name "[]"))

(required_parameter pattern: (this)) @is.receiver
(required_parameter pattern: (rest_pattern)) @is.variadic
[(required_parameter value: (_)) (optional_parameter)] @is.optional
[
  (required_parameter pattern: (identifier) @name !type value: [(new_expression) (member_expression)] @value)
  (required_parameter pattern: (_) @name type: (_)? @type)
  (optional_parameter pattern: (_) @name type: (_)? @type)
] @definition.parameter
([
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type value: (_)? @value)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type)
] @definition.field (#set! scope class))

; Types and their members

[
  (class_declaration name: (_) @name body: (_) @body)
  (abstract_class_declaration name: (_) @name body: (_) @body)
] @definition.class
((class name: (_)? @name body: (_) @body) @definition.class (#set! scope own))
(extends_clause value: (_) @supertype !type_arguments)
(extends_clause type_arguments: (_)) @supertype
(extends_clause value: (_) @of type_arguments: (type_arguments (_)* @item)) @expr.apply
[(implements_clause (_) @supertype) (extends_type_clause type: (_) @supertype)]
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(object_type) @definition.struct
; `{ [K in keyof T]: … }` has the members of `T`.
(type_alias_declaration
  name: (_) @name
  value: (object_type . (index_signature (mapped_type_clause type: (index_type_query (_) @type) !alias)) .) @body) @definition.type
(type_alias_declaration name: (_) @name value: [(object_type) @body @type (_) @type]) @definition.type
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body name: (_) @name @definition.variant)
(enum_assignment name: (_) @name) @definition.variant
[(internal_module name: (_) @name body: (_)? @body) (module name: (_) @name body: (_)? @body)] @definition.module
[(internal_module body: (_) @ignore) (module body: (_) @ignore) (ambient_declaration (statement_block) @ignore)]
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(property_signature name: (_) @name type: (_)? @type) @definition.field

(type_parameter name: (_) @name) @definition.type_parameter
(type_parameter name: (_) @name constraint: (constraint (_) @type)) @bound
((infer_type . (type_identifier) @name) @definition.type_parameter (#set! scope block))
(mapped_type_clause name: (_) @name) @definition.type_parameter
(conditional_type) @scope

(ambient_declaration (_) @of) @wrapper
[(method_signature "static") (public_field_definition "static")] @is.static
[(method_definition (accessibility_modifier "private")) (public_field_definition (accessibility_modifier "private"))] @is.private
[(method_definition (accessibility_modifier "protected")) (public_field_definition (accessibility_modifier "protected"))] @is.restricted

; Variables and imports

((variable_declaration (variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable)
  (#set! scope function))
(variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(assignment_expression "using" left: (identifier) @name right: (_) @value) @definition.variable
(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import
(import_alias . (identifier) @alias . (_) @path) @import
((export_statement "=" @import @is.export (_) @path) (#set! alias "module.exports"))

; Type expressions

(type_identifier) @expr.type
(this_type) @expr.this
((predefined_type) @expr.nothing (#any-of? @expr.nothing "void" "never"))
((predefined_type) @expr.literal (#not-any-of? @expr.literal "any" "unknown" "object"))
(literal_type [(string . (string_fragment) @of .) (string) (number) (true) (false)]) @expr.literal
; A key in `Pick<T, "a">`.
((literal_type (string . (string_fragment) @name @expr.implied .)) (#set! space value))
((type_predicate type: (_) @item) @expr.list (#set! name "TypeGuard"))
(nested_type_identifier module: (_) @of name: (_) @name) @expr.path
(nested_identifier object: (_) @of property: (_) @name) @expr.member
(generic_type name: (_) @of type_arguments: (type_arguments (_)* @item)) @expr.apply
(array_type (_) @item) @expr.list
(tuple_type (_)* @item) @expr.tuple
[(union_type (_)* @item) (intersection_type (_)* @item)] @expr.either
(type_query (_) @item) @expr.either
(conditional_type consequence: (_) @item alternative: (_) @item) @expr.either
((lookup_type . (_) @of . (literal_type (string . (string_fragment) @name .))) @expr.member (#set! space value))
(lookup_type . (_) @of . (_) @item) @expr.index
; The grammar reads `a - b!` as `(a - b)!`.
(non_null_expression [(binary_expression right: (_) @of) (unary_expression argument: (_) @of)]) @expr.same
[
  (type_annotation (_) @of)
  (type_predicate_annotation (_) @of)
  (parenthesized_type (_) @of)
  (readonly_type (_) @of)
  (optional_type (_) @of)
  (non_null_expression (_) @of)
  (satisfies_expression . (_) @of)
] @expr.same
(as_expression . (_) @of . (_) @type) @expr.cast
(as_expression . (_) @of .) @expr.same
; The grammar reads `await f<T>()` as `(await f)<T>()`, so the two nodes swap their meanings.
(call_expression function: (await_expression) @of type_arguments: (_)) @expr.await
(call_expression
  function: (await_expression (_) @of) @expr.call
  type_arguments: (type_arguments (_)* @key)
  arguments: (arguments (_)* @item))
(call_expression
  function: (_) @of
  type_arguments: (type_arguments (_)* @key)
  arguments: (arguments (_)* @item)) @expr.call
(new_expression
  constructor: (_) @type
  type_arguments: (type_arguments (_)* @key)?
  arguments: (arguments (_)* @item)?) @expr.new
