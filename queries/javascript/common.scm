; What JavaScript and TypeScript share. Each has its own `facts.scm`, which comes first.

; Imports and exports

(import_statement) @import
(import_statement . source: (_) @module) @import
((import_statement (import_clause (identifier) @alias) source: (_) @module) @import (#set! name "default"))
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement
  (import_clause (named_imports (import_specifier name: [(_) "default"] @name alias: (_)? @alias)))
  source: (_) @module) @import

(export_statement declaration: (_) @of) @wrapper @is.public
(export_statement
  (export_clause (export_specifier name: [(_) "default"] @name alias: [(_) "default"]? @alias))
  source: (_) @module) @import @is.export
(export_statement
  (export_clause (export_specifier name: (_) @path alias: [(_) "default"]? @alias))
  !source) @import @is.export
(export_statement "*" @wildcard source: (_) @module) @import @is.export
(export_statement (namespace_export (_) @alias) source: (_) @module) @import @is.export
((export_statement "default" @import @is.export [declaration: (_ name: (_) @path) value: (_) @path])
  (#set! alias "default"))

((variable_declarator
  name: (identifier) @alias
  value: (call_expression function: (identifier) @_callee arguments: (arguments (string) @module))) @import
  (#eq? @_callee "require"))
((variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_callee arguments: (arguments (string) @module))
    property: (_) @name)) @import
  (#eq? @_callee "require"))
((variable_declarator
  name: (object_pattern
    [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])
  value: (call_expression function: (identifier) @_callee arguments: (arguments (string) @module))) @import
  (#eq? @_callee "require"))
((call_expression
  function: [(identifier) (import)] @_callee
  arguments: (arguments . (string) @module @import)) @expr.module
  (#any-of? @_callee "require" "import"))

((assignment_expression
  left: (member_expression) @_left
  right: (object [(shorthand_property_identifier) @path (pair key: (_) @alias value: (identifier) @path)] @import @is.export))
  (#eq? @_left "module.exports") (#set! scope file))
((assignment_expression left: (member_expression) @_left @import @is.export right: (_) @path)
  (#eq? @_left "module.exports") (#set! alias "module.exports") (#set! scope file))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @alias)
  right: (identifier) @path) @import @is.export
  (#any-of? @_object "exports" "module.exports") (#set! scope file))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: (_) @value) @definition.variable @is.export
  (#any-of? @_object "exports" "module.exports") (#set! scope file))

; Variables

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

[(lexical_declaration (variable_declarator)* @of) (variable_declaration (variable_declarator)* @of)] @wrapper
(for_in_statement kind: ["const" "let" "var"] left: (_) @name @definition.variable operator: "of" right: (_) @elements)
(for_in_statement kind: ["const" "let" "var"] left: (_) @name @definition.variable operator: "in")
(catch_clause parameter: (_) @name @definition.variable)
(arrow_function parameter: (_) @name @definition.parameter)
((program (expression_statement (assignment_expression left: (member_expression) @name right: (_) @value) @definition.variable))
  (#not-match? @name "[.]prototype([.]|$)"))
(return_statement (_) @return)

(object_pattern (_)* @item) @expr.record
(array_pattern (_)* @item) @expr.tuple
(pair_pattern key: (_) @key value: (_) @value) @entry
(shorthand_property_identifier_pattern) @key @value @entry @expr.name
(object_assignment_pattern left: (shorthand_property_identifier_pattern) @key @value) @entry
[(assignment_pattern left: (_) @of) (rest_pattern (_) @of)] @expr.same

; Tests, and where they hold

(binary_expression left: (_) @name operator: "instanceof" right: (_) @type) @test
((call_expression
  function: [(identifier) @_callee (member_expression property: (_) @_callee)]
  arguments: (arguments . [(identifier) (member_expression) (this)] @name)) @test
  (#match? @_callee "^_?(is|has)[A-Z_]"))
(binary_expression left: (member_expression object: (_) @name property: (_) @key) operator: ["===" "=="] right: (_) @value) @test
((binary_expression left: (member_expression object: (_) @name property: (_) @key) operator: ["!==" "!="] right: (_) @value) @test
  (#set! name "not"))
((unary_expression operator: "!" argument: (_) @item) @test (#set! name "not"))
((binary_expression left: (_) @item operator: "&&" right: (_) @item) @test (#set! name "and"))
((binary_expression left: (_) @item operator: "||" right: (_) @item) @test (#set! name "or"))

[
  (if_statement condition: (_) @condition consequence: (_) @narrow)
  (ternary_expression condition: (_) @condition consequence: (_) @narrow)
  (while_statement condition: (_) @condition body: (_) @narrow)
  (binary_expression left: (_) @condition operator: "&&" right: (_) @narrow)
]
([
  (if_statement condition: (_) @condition alternative: (_) @narrow)
  (ternary_expression condition: (_) @condition alternative: (_) @narrow)
  (binary_expression left: (_) @condition operator: "||" right: (_) @narrow)
  (statement_block
    (if_statement
      condition: (_) @condition
      consequence: [
        (return_statement) (throw_statement) (continue_statement) (break_statement)
        (statement_block [(return_statement) (throw_statement) (continue_statement) (break_statement)] .)
      ]) @body) @narrow
] (#set! name "not"))
; A case that the one before falls into proves nothing.
(switch_statement
  value: (_ (member_expression object: (_) @name property: (_) @key))
  body: (switch_body . (switch_case value: (_) @value) @narrow))
(switch_statement
  value: (_ (member_expression object: (_) @name property: (_) @key))
  body: (switch_body (switch_case body: (_) .) . (switch_case value: (_) @value) @narrow))

; Functions and objects

[
  (function_declaration "async")
  (function_expression "async")
  (arrow_function "async")
  (method_definition "async")
] @is.async
(method_definition ["get" "set"]) @is.getter
(method_definition "static") @is.static
(decorator) @attribute

(object (_)* @item) @definition.struct @expr.record
(object (method_definition name: (property_identifier) @key) @entry)
(object (spread_element (_) @supertype))
(pair key: [(property_identifier) (string)] @name @key value: (_) @value) @definition.field @entry
(shorthand_property_identifier) @name @key @value @definition.field @entry @expr.name

; Expressions

(identifier) @expr.name
(this) @expr.this
(super) @expr.super
((member_expression object: (_) @of property: (_) @_name) @expr.same (#eq? @_name "prototype"))
(member_expression object: (_) @of property: (_) @name) @expr.member
(call_expression function: (_) @of arguments: (arguments (_)* @item)?) @expr.call
((subscript_expression object: (_) @of index: (string . (string_fragment) @name .)) @expr.member
  (#match? @name "^[A-Za-z_$][A-Za-z0-9_$]*$"))
(subscript_expression object: (_) @of index: (_) @item) @expr.index
(await_expression (_) @of) @expr.await
; Any value can be a constructor.
((new_expression constructor: (identifier) @expr.name) (#set! space any))
; The first match decides what is expected of the value.
(assignment_expression left: (_) @target right: (_) @value) @assignment
[(parenthesized_expression . (_) @of) (assignment_expression right: (_) @of)] @expr.same
(ternary_expression consequence: (_) @item alternative: (_) @item) @expr.either
(binary_expression left: (_) @item operator: ["||" "??"] right: (_) @item) @expr.either
(binary_expression operator: "&&" right: (_) @of) @expr.same
(array (_)* @item) @expr.list
([(string) (template_string)] @expr.literal (#set! name "string"))
([(number) (true) (false)] @expr.literal (#set! name "number"))
((meta_property) @expr.literal (#set! name "ImportMeta"))
((regex) @expr.literal (#set! name "RegExp"))
[(null) (undefined)] @expr.nothing
[(augmented_assignment_expression left: (_) @target) (update_expression argument: (_) @target)] @assignment

(comment) @comment
