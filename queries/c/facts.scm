; Definitions. A declarator is a pattern, which is followed down to its name.

; Inside a function, `each(item, list) { … }` is a loop macro and no definition. One that closes at the margin is real:
; it seems nested only because a brace earlier in the file was misread.
((compound_statement (function_definition) @ignore) (#not-match? @ignore "(?m)^[}]\\z"))
((function_definition type: (_) @type declarator: (_) @name body: (_) @body) @definition.function (#set! scope file))
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @name value: (_) @value)) @definition.variable
(declaration type: (_) @type declarator: (_) @name) @definition.variable
(field_declaration type: (_) @type declarator: (_) @name) @definition.field
(field_declaration type: [(struct_specifier) (union_specifier) (type_identifier)] @supertype !declarator)
(type_definition type: (_ body: (_)? @body) @type declarator: (_) @name) @definition.type
(parameter_declaration type: (_) @type declarator: (_) @name) @definition.parameter

([
  (struct_specifier name: (_)? @name body: (_) @body)
  (union_specifier name: (_)? @name body: (_) @body)
] @definition.struct (#set! space tag) (#set! scope file))
((enum_specifier name: (_)? @name body: (_) @body) @definition.enum (#set! space tag) (#set! scope file))
((enumerator name: (_) @name) @definition.constant (#set! scope file))
([
  (preproc_def name: (_) @name value: (_)? @body @inject)
  (preproc_function_def name: (_) @name value: (_)? @body @inject)
] @definition.macro (#set! scope file))
(preproc_params (identifier) @name @definition.parameter)

([(function_definition (storage_class_specifier) @_class) (declaration (storage_class_specifier) @_class)] @is.private
  (#eq? @_class "static"))
((declaration (storage_class_specifier) @_class) @is.declaration (#eq? @_class "extern"))

; No function returns a function, so in `CALLBACK(name)(int)` the first list holds the name.
(function_declarator
  declarator: (function_declarator
    declarator: [(identifier) (type_identifier) (field_identifier)]
    parameters: (parameter_list . (parameter_declaration type: (type_identifier) @of !declarator) .))
  parameters: (_) @scope) @expr.same
(function_declarator declarator: (identifier) @of) @expr.function_name
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)
[
  (function_declarator declarator: (_) @of)
  (pointer_declarator declarator: (_) @of)
  (array_declarator declarator: (_) @of)
  (parenthesized_declarator (_) @of .)
  (attributed_declarator . (_) @of)
] @expr.same

[(compound_statement) (for_statement) (abstract_function_declarator)] @scope

(preproc_include path: (_) @module @wildcard) @import

; Conditions

(preproc_ifdef "#ifdef" name: (_) @condition alternative: (_)? @unless) @when
((preproc_ifdef "#ifndef" name: (_) @condition alternative: (_)? @unless) @when (#set! name "not"))
[
  (preproc_if condition: (_) @condition alternative: (_)? @unless)
  (preproc_elif condition: (_) @condition alternative: (_)? @unless)
] @when
[
  (preproc_ifdef "#ifdef" name: (_) . (preproc_include path: (system_lib_string)) alternative: (_) @shim)
  (preproc_if condition: (_) . (preproc_include path: (system_lib_string)) alternative: (_) @shim)
]

; Types

[(struct_specifier name: (_) @expr.tag) (union_specifier name: (_) @expr.tag) (enum_specifier name: (_) @expr.tag)]
[
  (struct_specifier name: (_) @of)
  (union_specifier name: (_) @of)
  (enum_specifier name: (_) @of)
  (type_descriptor type: (_) @of)
  (macro_type_specifier type: (_) @of)
] @expr.same
(type_identifier) @expr.type
[(primitive_type) (sized_type_specifier)] @expr.literal

; Expressions

(attribute_specifier) @skip
(identifier) @expr.name
(field_expression argument: (_) @of field: (_) @name) @expr.member
(offsetof_expression type: (_) @of member: (_) @name) @expr.member
(call_expression function: (_) @of) @expr.call
(assignment_expression left: (_) @target right: (_) @value) @assignment
(update_expression argument: (_) @target) @assignment
[
  (subscript_expression argument: (_) @of)
  (pointer_expression argument: (_) @of)
  (parenthesized_expression (_) @of)
  (assignment_expression left: (_) @of)
  (update_expression argument: (_) @of)
  (binary_expression left: (_) @of operator: ["+" "-"])
] @expr.same
(conditional_expression consequence: (_) @item alternative: (_) @item) @expr.either
[(cast_expression type: (_) @type value: (_) @of) (compound_literal_expression type: (_) @type value: (_) @of)] @expr.cast
(initializer_list (_)* @item) @expr.record
; In `.a.b = c`, the second name is a member of the first, and says what is expected of the value.
(initializer_pair . designator: (field_designator) @expr.key . designator: (field_designator)) @of
(initializer_pair designator: (field_designator) @of . designator: (field_designator (_) @name) @expr.member)
(initializer_pair designator: (field_designator) . designator: (field_designator) @target . value: (_) @value) @assignment
(initializer_pair . designator: (field_designator (_) @key) value: (_) @value) @entry
(initializer_pair . designator: (subscript_designator) value: (_) @of) @expr.same
(string_literal) @skip
(null) @expr.nothing

(comment) @comment
