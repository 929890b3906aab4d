; Definitions

(package_clause (package_identifier) @package)
((source_file (comment) @condition (package_clause) @when) (#match? @condition "^//go:build "))

(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @definition.function
((function_declaration name: (_) @_name) @is.test (#match? @_name "^(Test|Benchmark|Fuzz|Example)([^a-z]|$)"))
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (_)? @type
  body: (_)? @body) @definition.function
((method_declaration name: (_) @_name) @is.test (#match? @_name "^Test[^a-z]"))
(method_elem name: (_) @name result: (_)? @type) @definition.function @is.declaration
(func_literal result: (_)? @type body: (_) @body) @definition.function
(function_type result: (_)? @type) @definition.function

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body) @ignore) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body) @ignore) @definition.interface
[(type_spec name: (_) @name type: (_) @type) (type_alias name: (_) @name type: (_) @type)] @definition.type
(struct_type) @definition.struct
(interface_type) @definition.interface
(interface_type (type_elem . (_) @supertype .))
(field_declaration name: (_) @name type: (_) @type) @definition.field
(field_declaration !name type: (_) @supertype)
(field_declaration !name type: (_) @type) @definition.field
(type_parameter_declaration name: (_) @name) @definition.type_parameter
receiver: (parameter_list
  (parameter_declaration
    type: [
      (generic_type type_arguments: (_ (type_elem (type_identifier) @name) @definition.type_parameter))
      (pointer_type (generic_type type_arguments: (_ (type_elem (type_identifier) @name) @definition.type_parameter)))
    ]))
(type_parameter_declaration name: (_) @name type: (_) @type) @bound

(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.constant
((var_spec name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable (#set! alias listed))
[(type_declaration (_)* @of) (const_declaration (_)* @of) (var_declaration (var_spec)* @of)] @wrapper

; Locals

[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @scope

; A body shares the scope of the parameters.
[(function_declaration body: (_) @ignore) (method_declaration body: (_) @ignore) (func_literal body: (_) @ignore)]
receiver: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @definition.parameter @is.receiver)
parameters: (parameter_list (parameter_declaration name: (_)? @name type: (_) @type) @definition.parameter)
; An unnamed parameter of a function type has the span of that type, and would count as one of its own.
parameters: (parameter_list ["(" ","] @definition.parameter . (parameter_declaration !name type: (function_type) @type))
(variadic_parameter_declaration name: (_)? @name type: (_) @type) @definition.parameter @is.variadic
result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @definition.variable)
(short_var_declaration left: (_) @name right: (_) @value) @definition.variable
(receive_statement left: (_) @name ":=" right: (_) @value) @definition.variable
(range_clause left: (expression_list . (_) @name) ":=" right: (_) @keys) @definition.variable
(range_clause left: (expression_list . (_) . (_) @name) ":=" right: (_) @elements) @definition.variable
(type_switch_statement alias: (_) @name @definition.variable value: (_) @value)
(type_switch_statement alias: (_) @name (type_case . type: (_) @type . (statement_list) @narrow))

; Imports

((import_spec !name path: (_) @module) @import (#set! alias last))
(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec name: (dot) @wildcard path: (_) @module) @import
(import_spec name: (blank_identifier) path: (_) @module) @import
(import_declaration) @import

; Types

[(type_identifier) (package_identifier)] @expr.type
(qualified_type package: (_) @of name: (_) @name) @expr.path
(generic_type type: (_) @of type_arguments: (type_arguments (_)* @item)) @expr.apply
[(pointer_type (_) @of) (parenthesized_type (_) @of)] @expr.same
[(slice_type element: (_) @item) (array_type element: (_) @item) (implicit_length_array_type element: (_) @item)] @expr.list
((channel_type value: (_) @item) @expr.list (#set! name "Channel"))
(map_type key: (_) @key value: (_) @value) @expr.map
; `(from, to File)` matches once for each name.
result: (parameter_list (parameter_declaration name: (_)? type: (_) @item)*) @expr.values

; Expressions

((identifier) @ignore (#eq? @ignore "_"))
(identifier) @expr.name
(selector_expression operand: (_) @of field: (_) @name) @expr.member
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @of)) @expr.same
  (#any-of? @_callee "new" "make" "append"))
; The grammar reads `f[T](x)` as a conversion.
(type_conversion_expression type: (generic_type) @of operand: (_) @item) @expr.call
(type_conversion_expression type: (generic_type type: (type_identifier) @expr.name))
((type_conversion_expression type: (generic_type type: (qualified_type package: (_) @of name: (_) @name) @expr.member))
  (#set! space call))
(call_expression function: (_) @of arguments: (argument_list (_)* @item)) @expr.call
(index_expression operand: (_) @of index: (_) @item) @expr.index
(unary_expression operator: "<-" operand: (_) @of) @expr.await
[
  (unary_expression operand: (_) @of)
  (parenthesized_expression (_) @of)
  (slice_expression operand: (_) @of)
  (binary_expression left: (_) @of)
] @expr.same
[
  (type_assertion_expression operand: (_) @of type: (_) @type)
  (type_conversion_expression type: (_) @type operand: (_) @of)
  (composite_literal type: (_) @type body: (_) @of)
] @expr.cast
(literal_value (_)* @item) @expr.record
(keyed_element key: (_) @key value: (_) @value) @entry
(expression_list (_)* @item) @expr.values
([(interpreted_string_literal) (raw_string_literal)] @expr.literal @skip (#set! name "string"))
([(int_literal) (float_literal) (rune_literal) (true) (false)] @expr.literal (#set! name "int"))
(nil) @expr.nothing
(assignment_statement left: (_) @target right: (_) @value) @assignment
(return_statement (_) @return)
[(inc_statement (_) @target) (dec_statement (_) @target)] @assignment

(comment) @comment
