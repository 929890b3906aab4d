; Definitions

[
  (namespace_declaration name: (_) @name @ignore body: (_) @body)
  (file_scoped_namespace_declaration name: (_) @name @ignore ";" @body)
] @definition.module
[(class_declaration name: (_) @name body: (_)? @body) (record_declaration name: (_) @name body: (_)? @body)] @definition.class
[(struct_declaration name: (_) @name body: (_)? @body) (union_declaration name: (_) @name body: (_)? @body)] @definition.struct
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_)? @body) @definition.enum
(enum_member_declaration name: (_) @name) @definition.variant
(extension_declaration (receiver_parameter type: (_) @type) (extension_body) @body) @definition.impl
(receiver_parameter type: (_) @type name: (_) @name) @definition.parameter
(delegate_declaration name: (_) @name parameters: (_) @type) @definition.type
(delegate_declaration type: (_) @type parameters: (_) @definition.function)
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @supertype)
(primary_constructor_base_type type: (_) @supertype)

[
  (method_declaration returns: (_) @type name: (_) @name body: (_) @body)
  (local_function_statement type: (_) @type name: (_) @name body: (_)? @body)
  (operator_declaration type: (_) @type operator: _ @name @expr.name body: (_)? @body)
  (indexer_declaration type: (_) @type "this" @name @expr.name [(accessor_list) (arrow_expression_clause)] @body)
  (conversion_operator_declaration ["implicit" "explicit"] @name type: (_) @type body: (_)? @body)
] @definition.function
(method_declaration returns: (_) @type name: (_) @name !body) @definition.function @is.declaration
(constructor_declaration name: (_) @name body: (_)? @body) @definition.constructor
((destructor_declaration "~" @name body: (_)? @body) @definition.function (#set! name "Finalize"))
[(lambda_expression body: (_) @body) (anonymous_method_expression (block) @body)] @definition.function

[
  (field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))
  (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))
  (property_declaration type: (_) @type name: (_) @name [(accessor_list) (arrow_expression_clause)] @body (_)? @value)
  (event_declaration type: (_) @type name: (_) @name accessors: (_)? @body)
] @definition.field
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field @is.positional @is.public))
(type_parameter name: (_) @name) @definition.type_parameter
(type_parameter_constraints_clause . (identifier) @name @expr.type (type_parameter_constraint type: (_) @type)) @bound

([
  (class_declaration (modifier) @_word) (record_declaration (modifier) @_word) (struct_declaration (modifier) @_word)
  (interface_declaration (modifier) @_word)
] @is.partial (#eq? @_word "partial"))
([
  (declaration_list (_ (modifier) @_word) @is.public)
  (compilation_unit (_ (modifier) @_word) @is.public)
  (file_scoped_namespace_declaration (_ (modifier) @_word) @is.public)
] (#any-of? @_word "public"))
([
  (declaration_list (_ (modifier) @_word) @is.restricted)
  (compilation_unit (_ (modifier) @_word) @is.restricted)
  (file_scoped_namespace_declaration (_ (modifier) @_word) @is.restricted)
] (#any-of? @_word "protected" "internal"))
(declaration_list (_ (modifier) @_word) @is.static (#any-of? @_word "static" "const"))
; A type that states nothing is seen by its assembly.
([
  (compilation_unit (_ name: (identifier) @_name body: (_)) @is.restricted @_whole)
  (file_scoped_namespace_declaration (_ name: (identifier) @_name) @is.restricted @_whole)
  (namespace_declaration body: (declaration_list (_ name: (identifier) @_name) @is.restricted @_whole))
] (#not-match? @_whole "(?m)\\A[^{]*\\b(public|file|namespace)\\s"))
[(namespace_declaration) (file_scoped_namespace_declaration)] @is.public
(method_declaration (explicit_interface_specifier)) @is.public
((method_declaration (attribute_list (attribute name: (_) @_name))) @is.test
  (#any-of? @_name "Test" "TestCase" "TestCaseSource" "Fact" "Theory" "TestMethod" "DataTestMethod"))
(attribute_list) @attribute
(attribute name: [(identifier) @expr.macro (_ name: (identifier) @expr.macro)])
(attribute name: (_) @type (attribute_argument_list (attribute_argument name: (_) "=")* @item) @expr.record)
(attribute_argument name: (_) @key (_) @value) @entry

; Locals

[
  (block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (fixed_statement) (switch_body)
  (switch_expression_arm) (arrow_expression_clause) (accessor_declaration) (query_expression)
] @scope

((parameter (modifier) @_word) @is.receiver (#eq? @_word "this"))
(parameter "=") @is.optional
(parameter type: (_)? @type name: (_) @name) @definition.parameter
(parameter_list
  type: [(array_type type: (_) @type) (nullable_type type: (array_type type: (_) @type)) (generic_name (type_argument_list (_) @type))]
  . name: (_) @name @definition.parameter @is.variadic)
(implicit_parameter) @name @definition.parameter
((property_declaration type: (_) @type accessors: (accessor_list (accessor_declaration name: ["set" "init"] @definition.parameter)))
  (#set! name "value"))
[
  (variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value) @definition.variable)
  (foreach_statement type: (implicit_type) left: (_) @name @definition.variable right: (_) @elements)
  (foreach_statement left: (declaration_expression (parenthesized_variable_designation) @name) @definition.variable right: (_) @elements)
  (assignment_expression left: (declaration_expression (parenthesized_variable_designation) @name) @definition.variable right: (_) @value)
  (argument (declaration_expression type: (implicit_type) name: (_) @name) @definition.variable @value)
  (is_pattern_expression expression: (_) @value pattern: [(var_pattern name: (_) @name) (recursive_pattern !type name: (_) @name)] @definition.variable)
]
(variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value) @definition.variable)
(foreach_statement type: (_) @type left: (identifier) @name @definition.variable)
[
  (catch_declaration type: (_) @type name: (_) @name)
  (declaration_expression type: (_) @type name: (_) @name)
  (declaration_pattern type: (_) @type name: (_) @name)
  (recursive_pattern type: (_)? @type name: (_) @name)
  (var_pattern name: (_) @name)
  (from_clause name: (_) @name (_) @elements)
  (join_clause name: (_) @name . (_) @elements)
  (let_clause name: (_) @name (_) @value)
  (join_into_clause name: (_) @name)
] @definition.variable
(argument (declaration_expression type: (implicit_type)) @expr.implied)
(parenthesized_variable_designation (_)* @item) @expr.tuple
(return_statement (_) @return)
(arrow_expression_clause (_) @return)

; Imports

(using_directive "global") @is.export
(using_directive "static") @is.static
(using_directive name: (_) @alias (_) @path) @import
(using_directive "static" @wildcard (_) @path) @import
((using_directive !name "using" @wildcard . [(identifier) (qualified_name)] @module) @import @_whole
  (#not-match? @_whole "\\sstatic\\s"))

; Types

((predefined_type) @expr.literal (#eq? @expr.literal "string") (#set! name "String"))
((predefined_type) @expr.literal (#eq? @expr.literal "bool") (#set! name "boolean"))
((predefined_type) @expr.nothing (#eq? @expr.nothing "void"))
(predefined_type) @expr.literal
(type_argument_list [(identifier) @expr.type (generic_name (identifier) @expr.type) (qualified_name name: (identifier) @expr.type)])
(array_type type: [(identifier) @expr.type (generic_name (identifier) @expr.type)])
[
  (base_list (identifier) @expr.type) (typeof_expression type: (identifier) @expr.type) (is_expression right: (identifier) @expr.type)
  (type_pattern type: (identifier) @expr.type) (tuple_element type: (identifier) @expr.type) (nullable_type type: (identifier) @expr.type)
  (explicit_interface_specifier (identifier) @expr.type) (type_parameter_constraint type: (identifier) @expr.type)
]
(generic_name (identifier) @of (type_argument_list (_)* @item)) @expr.apply
(qualified_name qualifier: (_) @of name: (identifier) @name) @expr.path
(qualified_name qualifier: (_) @of name: (generic_name (identifier) @body)) @qualified
((alias_qualified_name alias: (_) @_alias @ignore "::" @of name: [(identifier) @body (generic_name (identifier) @body)])
  @qualified (#eq? @_alias "global"))
((alias_qualified_name alias: (_) @of name: [(identifier) @body (generic_name (identifier) @body)]) @qualified (#not-eq? @of "global"))
(alias_qualified_name "::" @expr.module)
(array_type type: (_) @item) @expr.list
(tuple_type (_)* @item) @expr.tuple
(tuple_element name: (_) @ignore)
[
  (qualified_name name: (_) @of) (alias_qualified_name name: (_) @of) (nullable_type type: (_) @of) (pointer_type type: (_) @of)
  (ref_type type: (_) @of) (scoped_type type: (_) @of) (tuple_element type: (_) @of)
] @expr.same

; Expressions

[(preproc_if) (preproc_pragma)] @skip
; The grammar parses only the first branch of a condition.
(preproc_else) @inject
[(labeled_statement . (identifier) @ignore) (anonymous_object_creation_expression (identifier) @ignore . "=")]
(identifier) @expr.name
"this" @expr.this
"base" @expr.super
(member_access_expression expression: _ @of name: (identifier) @name) @expr.member
((member_access_expression expression: _ @of name: (generic_name (identifier) @body)) @qualified (#set! space value))
; In `a?.b.c()`, the first name of the chain is a member of `a`.
((conditional_access_expression condition: (_) @of "?" [
  (member_binding_expression name: [(identifier) @body (generic_name (identifier) @body)])
  (_ . (member_binding_expression name: [(identifier) @body (generic_name (identifier) @body)]))
  (_ . (_ . (member_binding_expression name: [(identifier) @body (generic_name (identifier) @body)])))
  (_ . (_ . (_ . (member_binding_expression name: [(identifier) @body (generic_name (identifier) @body)]))))
  (_ . (_ . (_ . (_ . (member_binding_expression name: [(identifier) @body (generic_name (identifier) @body)])))))
]) @qualified (#set! space value))
(conditional_access_expression condition: (_) @of (element_binding_expression) .) @expr.index
(invocation_expression function: (_) @of arguments: (argument_list (_)* @item)) @expr.call
(object_creation_expression type: (_) @type arguments: (argument_list (_)* @item)?) @expr.new
(implicit_object_creation_expression (argument_list (_)* @item)) @expr.new
(constructor_initializer ["this" "base"] @type (argument_list (_)* @item)) @expr.new
(object_creation_expression type: (_) @type initializer: (initializer_expression (_)* @item) @expr.record)
(implicit_object_creation_expression (initializer_expression (_)* @item) @expr.record) @type
(initializer_expression (assignment_expression left: (identifier) @key right: (_) @value) @entry)
(with_expression . (_) @type (with_initializer)* @item) @expr.record
(with_initializer . (identifier) @key (_) @value) @entry
(recursive_pattern type: (_) @type (property_pattern_clause (_)* @item) @expr.record)
(is_pattern_expression
  expression: (_) @of
  pattern: [
    (recursive_pattern !type (property_pattern_clause (_)* @item) @expr.record)
    (negated_pattern (recursive_pattern !type (property_pattern_clause (_)* @item) @expr.record))
  ])
(switch_expression
  . (_) @of
  (switch_expression_arm . (recursive_pattern !type (property_pattern_clause (_)* @item) @expr.record)))
(property_pattern_clause (_)* @item) @expr.record
(subpattern . (identifier) @key (_) @value) @entry
(element_access_expression expression: _ @of subscript: (bracketed_argument_list (_)* @item)) @expr.index
(await_expression (_) @of) @expr.await
[
  (cast_expression type: (_) @type value: (_) @of) (as_expression left: (_) @of right: (_) @type) (default_expression type: (_) @type)
  (array_creation_expression type: (_) @type)
] @expr.cast
(assignment_expression left: (_) @target right: (_) @value) @assignment
[(postfix_unary_expression (_) @target ["++" "--"]) (prefix_unary_expression ["++" "--"] (_) @target)] @assignment
([
  (string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)
  (binary_expression left: (string_literal) operator: "+") (binary_expression operator: "+" right: (string_literal))
] @expr.literal (#set! name "String"))
([
  (boolean_literal) (is_expression) (is_pattern_expression) (prefix_unary_expression "!")
  (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])
] @expr.literal (#set! name "boolean"))
((integer_literal) @expr.literal (#set! name "int"))
((real_literal) @expr.literal (#set! name "double"))
((character_literal) @expr.literal (#set! name "char"))
((typeof_expression) @expr.literal (#set! name "Type"))
[(null_literal) (throw_expression)] @expr.nothing
[
  (argument ["this" (_)] @of .) (member_access_expression name: (_) @of) (member_binding_expression name: (_) @of)
  (conditional_access_expression (_) @of .) (parenthesized_expression ["this" (_)] @of) (postfix_unary_expression (_) @of)
  (prefix_unary_expression (_) @of) (assignment_expression left: (_) @of) (binary_expression left: (_) @of)
  (checked_expression (_) @of) (ref_expression (_) @of) (switch_expression_arm (_) @of .) (expression_element (_) @of)
] @expr.same
(argument name: (_) @key (_) @value) @entry
[
  (conditional_expression consequence: (_) @item alternative: (_) @item)
  (switch_expression (switch_expression_arm)* @item)
] @expr.either
(tuple_expression (_)* @item) @expr.tuple
(implicit_array_creation_expression (initializer_expression (_)* @item)) @expr.list

[(comment) (documentation_comment)] @comment
