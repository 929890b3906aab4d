; Definitions

(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function @is.declaration
(function_item (function_modifiers "async")) @is.async
(function_signature_item (function_modifiers "async")) @is.async
(function_item parameters: (parameters . (self_parameter))) @is.receiver
(function_signature_item parameters: (parameters . (self_parameter))) @is.receiver
(closure_expression return_type: (_)? @type body: (_) @body) @definition.function
(function_type return_type: (_)? @type) @definition.function

(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
(union_item name: (_) @name body: (_) @body) @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(enum_variant name: (_) @name body: (field_declaration_list)? @body) @definition.variant
(field_declaration name: (_) @name type: (_) @type) @definition.field
(ordered_field_declaration_list type: (_) @type @definition.parameter)
(trait_item name: (_) @name body: (_) @body) @definition.interface
(trait_item bounds: (trait_bounds (_) @supertype))
(impl_item trait: (_)? @supertype type: (_) @type body: (_)? @body) @definition.impl
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @type) @definition.type @is.declaration
(const_item name: (_) @name type: (_) @type value: (_)? @value) @definition.constant
(static_item name: (_) @name type: (_) @type value: (_)? @value) @definition.constant
(mod_item name: (_) @name body: (_) @body) @definition.module
(mod_item name: (_) @name !body) @definition.module @is.declaration
((macro_definition name: (_) @name . (macro_rule right: (_) @condition) @body) @definition.macro
  (#match? @condition "^.[ \\s$(]*#.cfg[(]") (#set! space macro))
((macro_definition name: (_) @name . (macro_rule)? @body) @definition.macro (#set! space macro))

(type_parameter name: (_) @name) @definition.type_parameter
((const_parameter name: (_) @name type: (_) @type) @definition.constant (#set! space any))
(type_parameter name: (_) @name bounds: (trait_bounds (_)* @type)) @bound
(where_predicate left: (type_identifier) @name bounds: (trait_bounds (_)* @type)) @bound

(visibility_modifier "(") @is.restricted
(visibility_modifier) @is.public

; Locals

[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope

(parameter pattern: (self)) @is.receiver
(parameter pattern: _ @name type: (_) @type) @definition.parameter
(function_type parameters: (parameters (_) @type @definition.parameter))
(closure_parameters
  [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern) "_"]
  @name @definition.parameter)
; `Vec<_>` says less than the value does.
((let_declaration
  pattern: (_) @name
  type: (generic_type type_arguments: (type_arguments . (type_identifier) @_type .))
  value: (_) @value) @definition.variable
  (#eq? @_type "_"))
(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(let_condition pattern: (_) @name value: (_) @value) @definition.variable
(for_expression pattern: (_) @name value: (_) @elements) @definition.variable
(match_expression
  value: (_) @value
  body: (match_block (match_arm pattern: (match_pattern . (_) @name) @definition.variable)))

(tuple_pattern [(_) "_"]* @item) @expr.tuple
(slice_pattern (_)* @item) @expr.list
(tuple_struct_pattern type: (_) @of [(_) "_"]* @item) @expr.call
(struct_pattern type: (_) @type (field_pattern)* @item) @expr.record
(field_pattern name: (_) @key pattern: (_) @value) @entry
(field_pattern name: (shorthand_field_identifier) @key @value) @entry
(shorthand_field_identifier) @expr.name
[(or_pattern (_)* @item) (captured_pattern (_)* @item)] @expr.either
[(mut_pattern (_) @of .) (ref_pattern (_) @of .) (reference_pattern (_) @of .)] @expr.same

; Imports

(use_declaration) @import
(use_declaration argument: [(identifier) (scoped_identifier)] @path) @import
(use_list [(identifier) (scoped_identifier) (self)] @path @import)
(use_as_clause path: (_) @path alias: (_) @alias) @import
(use_wildcard (_) @path "*" @wildcard) @import
((use_list (use_wildcard) @path @wildcard @import) (#eq? @path "*"))
((use_wildcard) @expr.this (#eq? @expr.this "*"))
(scoped_use_list path: (_) @of list: (_) @body) @qualified
(extern_crate_declaration name: (_) @path alias: (_) @alias) @import

(use_as_clause path: (self) @expr.this)
path: (self) @expr.module
(use_wildcard (self) @expr.module)
[(crate) (super)] @expr.module
((metavariable) @expr.module (#eq? @expr.module "$crate"))

; Types

(function_type trait: (type_identifier) @ignore)
([(type_identifier) (identifier)] @expr.this (#eq? @expr.this "Self"))
(type_binding name: (_) @ignore type: (_) @of) @expr.same
(type_identifier) @expr.type
(primitive_type) @expr.literal
(scoped_type_identifier path: (_)? @of name: (_) @name) @expr.path
[
  (generic_type type: (_) @of type_arguments: (type_arguments (lifetime)* (_)* @item))
  (generic_type_with_turbofish type: (_) @of type_arguments: (type_arguments (lifetime)* (_)* @item))
  (generic_function function: (_) @of type_arguments: (type_arguments (lifetime)* (_)* @item))
] @expr.apply
[
  (reference_type type: (_) @of)
  (pointer_type type: (_) @of)
  (dynamic_type trait: (_) @of)
  (abstract_type trait: (_) @of)
  (higher_ranked_trait_bound type: (_) @of)
  (bracketed_type (_) @of)
] @expr.same
[(bounded_type (_)* @item) (trait_bounds (_)* @item) (qualified_type (_)* @item)] @expr.either
(tuple_type (_)* @item) @expr.tuple
(array_type element: (_) @item) @expr.list
(lifetime) @expr.nothing @skip
(label) @skip

; Expressions

(attribute . (identifier) @ignore)
(macro_invocation macro: [(identifier) @expr.macro (scoped_identifier name: (_) @expr.macro)])
(identifier) @expr.name
(self) @expr.this
((scoped_identifier path: (identifier) @_trait name: (_) @name) @expr.implied (#eq? @_trait "Default"))
(scoped_identifier path: (_)? @of name: (_) @name) @expr.path
((parenthesized_expression (field_expression value: (_) @of field: (_) @name) @expr.member) (#set! space value))
(field_expression value: (_) @of field: (_) @name) @expr.member
(call_expression function: (_) @of arguments: (arguments (_)* @item)) @expr.call
(struct_expression name: (_) @type body: (field_initializer_list (_)* @item)) @expr.record
(struct_expression name: (_) @type body: (field_initializer_list (base_field_initializer (_) @of) @expr.cast))
(field_initializer field: (_) @key value: (_) @value) @entry
(shorthand_field_initializer (identifier) @key @value) @entry
(index_expression . (_) @of . (range_expression)) @expr.same
(index_expression . (_) @of . (_) @item) @expr.index
(await_expression (_) @of) @expr.await
(try_expression (_) @of) @expr.try
(type_cast_expression value: (_) @of type: (_) @type) @expr.cast
(tuple_expression (_)* @item) @expr.tuple
(array_expression . (_)? @item) @expr.list
[
  (reference_expression value: (_) @of)
  (unary_expression (_) @of)
  (parenthesized_expression (_) @of)
  (unsafe_block (_) @of)
  (block (_) @of .)
  (else_clause (_) @of)
] @expr.same
(if_expression consequence: (_) @item alternative: (_)? @item) @expr.either
(match_expression body: (match_block (match_arm value: (_) @item)*)) @expr.either
[(return_expression) (break_expression) (continue_expression)] @expr.nothing
([(string_literal) (raw_string_literal)] @expr.literal @skip (#set! name "str"))
([(integer_literal) (float_literal) (boolean_literal) (char_literal)] @expr.literal (#set! name "i32"))
((range_expression) @expr.literal (#set! name "Iterator"))
(assignment_expression left: (_) @target right: (_) @value) @assignment
(compound_assignment_expr left: (_) @target) @assignment

; Macros

((macro_invocation macro: (identifier) @_name (token_tree) @of) @expr.same (#any-of? @_name "vec" "pin" "dbg"))
((macro_invocation macro: (identifier) @_name) @expr.nothing
  (#any-of? @_name "panic" "unreachable" "todo" "unimplemented"))
((macro_invocation macro: (identifier) @_name) @expr.literal (#eq? @_name "format") (#set! name "String"))
((macro_invocation macro: [(identifier) @_name (scoped_identifier name: (_) @_name)] (token_tree) @of) @expr.try
  (#any-of? @_name "ready" "try"))
(macro_invocation macro: (identifier) @name (token_tree) @gate)
((macro_invocation macro: (identifier) @path (token_tree) @name) @expansion @is.public
  (#select! @name "^.\\s*(?:(?://.*|#\\[.*\\])\\s*)*(?:pub(?:\\([a-z ]*\\))?\\s+)?(?:(?:struct|enum) )?([A-Za-z_][A-Za-z0-9_]*)\\s*[,;:()}{=]"))
((macro_invocation macro: [(identifier) @_name (scoped_identifier name: (_) @_name)] (token_tree) @formatted)
  (#any-of? @_name
    "format" "format_args" "print" "println" "eprint" "eprintln" "write" "writeln" "panic" "unreachable" "todo"
    "unimplemented" "assert" "assert_eq" "assert_ne" "debug_assert" "debug_assert_eq" "debug_assert_ne"
    "anyhow" "eyre" "bail" "ensure" "trace" "debug" "info" "warn" "error"))
((macro_invocation macro: (identifier) @_name) @inject (#any-of? @_name "matches" "assert_matches"))
((macro_invocation macro: (_) @_name (token_tree) @inject)
  (#not-any-of? @_name "matches" "assert_matches") (#set! separator "=>"))
((macro_rule right: (token_tree) @inject) (#set! separator "=>"))
[(token_tree) (token_tree_pattern)] @skip

; Comments and attributes

[(line_comment !inner) (block_comment !inner)] @comment
((attribute_item (attribute (identifier) @_name value: (string_literal) @path)) @attribute (#eq? @_name "path"))
((attribute_item (attribute (identifier) @_name) @condition) @attribute (#eq? @_name "cfg"))
([
  (source_file (attribute_item (attribute (identifier) @_name) @condition) . (macro_invocation) @when)
  (declaration_list (attribute_item (attribute (identifier) @_name) @condition) . (macro_invocation) @when)
] (#eq? @_name "cfg"))
(attribute_item) @attribute
((attribute_item (attribute . (identifier) @_name)) @is.public (#eq? @_name "macro_export"))
((attribute_item (attribute . [(identifier) @_name (scoped_identifier name: (_) @_name)])) @is.test
  (#any-of? @_name "test" "rstest" "test_case" "quickcheck" "wasm_bindgen_test"))
