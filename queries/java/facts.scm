; Definitions

(package_declaration [(identifier) (scoped_identifier)] @package)
(module_declaration) @skip

[(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)] @definition.class
[
  (interface_declaration name: (_) @name body: (_) @body)
  (annotation_type_declaration name: (_) @name body: (_) @body)
] @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name body: (_)? @body) @definition.variant
[(superclass (_) @supertype) (super_interfaces (type_list (_) @supertype)) (extends_interfaces (type_list (_) @supertype))]

(method_declaration type: (_) @type name: (_) @name body: (_) @body) @definition.function
(method_declaration type: (_) @type name: (_) @name !body) @definition.function @is.declaration
((annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.function @is.declaration
  (#set! space term))
[
  (constructor_declaration name: (_) @name body: (_) @body)
  (compact_constructor_declaration name: (_) @name body: (_) @body)
] @definition.constructor
(lambda_expression body: (_) @body) @definition.function

[
  (field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
  (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
] @definition.field
((record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.field))
  (#set! space any))
(type_parameter (type_identifier) @name) @definition.type_parameter
(type_parameter (type_identifier) @name (type_bound (_)* @type)) @bound

(modifiers "public") @is.public
(modifiers "protected") @is.restricted
(modifiers "private") @is.private
(modifiers "static") @is.static
((modifiers [(marker_annotation name: (_) @_name) (annotation name: (_) @_name)]) @is.test
  (#any-of? @_name "Test" "ParameterizedTest" "RepeatedTest" "TestFactory"))
[(marker_annotation name: (identifier)? @expr.type) (annotation name: (identifier)? @expr.type)] @attribute
(annotation name: (_) @type arguments: (annotation_argument_list (element_value_pair)* @item) @expr.record)
(element_value_pair key: (_) @key value: (_) @value) @entry

; Locals

[
  (block) (constructor_body) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
  (switch_block) (switch_rule)
] @scope

(formal_parameter type: (_) @type name: (_) @name) @definition.parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @definition.parameter @is.variadic
[(lambda_expression parameters: (identifier) @name @definition.parameter) (inferred_parameters (_) @name @definition.parameter)]
([
  (local_variable_declaration type: (_) @_type declarator: (variable_declarator name: (_) @name value: (_) @value))
  (resource type: (_) @_type name: (_) @name value: (_) @value)
  (enhanced_for_statement type: (_) @_type name: (_) @name value: (_) @elements)
] @definition.variable (#eq? @_type "var"))
[
  (local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
  (resource type: (_) @type name: (_) @name value: (_) @value)
  (enhanced_for_statement type: (_) @type name: (_) @name)
  (catch_formal_parameter (catch_type) @type name: (_) @name)
  (instanceof_expression right: (_) @type name: (_) @name)
  (type_pattern (_) @type . (identifier) @name)
  (record_pattern_component (_) @type . (identifier) @name)
] @definition.variable
(return_statement (_) @return)

; Imports

(import_declaration (_) @path . (asterisk) @wildcard) @import
(import_declaration (scoped_identifier) @path .) @import
((scoped_identifier scope: (identifier) @expr.module) (#match? @expr.module "^[a-z]"))
(scoped_identifier scope: (_) @of name: (_) @name) @expr.path

; Types

((type_identifier) @ignore (#eq? @ignore "var"))
(type_identifier) @expr.type
[(integral_type) (floating_point_type) (boolean_type)] @expr.literal
(void_type) @expr.nothing
(scoped_type_identifier . (_) @of (type_identifier) @name .) @expr.path
(generic_type . (_) @of (type_arguments (_)* @item)) @expr.apply
[(array_type element: (_) @item) (array_creation_expression type: (_) @item)] @expr.list
[(wildcard (_) @of .) (annotated_type (_) @of .)] @expr.same
(catch_type (_)* @item) @expr.either

; Expressions

[(labeled_statement . (identifier) @ignore) (break_statement (_) @ignore) (continue_statement (_) @ignore)]
(switch_expression condition: (_) @of body: (switch_block (_ (switch_label (identifier) @name @expr.member))))
(identifier) @expr.name
(this) @expr.this
(super) @expr.super
(field_access object: (_) @of field: (this)) @expr.same
(field_access object: (_) @of field: (_) @name) @expr.member
((method_reference . (_) @of (identifier) @name .) @expr.member (#set! space call))
(method_invocation object: (_)? @of name: (_) @name arguments: (argument_list (_)* @item)) @expr.call
(object_creation_expression type: (_) @type arguments: (argument_list (_)* @item)) @expr.new
(object_creation_expression type: (_) @supertype (class_body) @definition.class)
(explicit_constructor_invocation constructor: (_) @type arguments: (argument_list (_)* @item)) @expr.new
(array_access array: (_) @of index: (_) @item) @expr.index
(cast_expression type: (_) @type value: (_) @of) @expr.cast
(assignment_expression left: (_) @target right: (_) @value) @assignment
(update_expression (_) @target) @assignment
([(binary_expression left: (string_literal)) (binary_expression right: (string_literal)) (string_literal)] @expr.literal
  (#set! name "String"))
([
  (true) (false) (instanceof_expression) (unary_expression operator: "!")
  (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])
] @expr.literal (#set! name "boolean"))
[
  (parenthesized_expression (_) @of)
  (assignment_expression left: (_) @of)
  (binary_expression left: (_) @of)
  (unary_expression operand: (_) @of)
  (update_expression (_) @of)
] @expr.same
(ternary_expression consequence: (_) @item alternative: (_) @item) @expr.either
((decimal_integer_literal) @expr.literal (#match? @expr.literal "[lL]$") (#set! name "long"))
((decimal_floating_point_literal) @expr.literal (#match? @expr.literal "[fF]$") (#set! name "float"))
([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] @expr.literal
  (#set! name "int"))
((decimal_floating_point_literal) @expr.literal (#set! name "double"))
((character_literal) @expr.literal (#set! name "char"))
((class_literal) @expr.literal (#set! name "Class"))
(null_literal) @expr.nothing

[(line_comment) (block_comment)] @comment
