; Definitions

((function_definition
  name: (_) @name
  body: (block . (expression_statement (string) @doc)?) @body) @definition.constructor
  (#eq? @name "__init__"))
(function_definition
  name: (_) @name
  return_type: (_)? @type
  body: (block . (expression_statement (string) @doc)?) @body) @definition.function
(function_definition "async") @is.async
((function_definition name: (_) @_name) @is.test (#match? @_name "^test"))
(lambda body: (_) @body) @definition.function
(class_definition name: (_) @name body: (block . (expression_statement (string) @doc)?) @body) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @supertype))
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @type) @definition.type
type_parameters: (type_parameter
  (type [(identifier) @name (constrained_type . (type) @name)]) @definition.type_parameter)
(type_alias_statement left: (type (generic_type (type_parameter (type (identifier) @name) @definition.type_parameter))))
(constrained_type . (type) @name . (type) @type) @bound

(decorated_definition definition: (_) @of) @wrapper
(decorator) @attribute
((decorator (identifier) @_name) @is.static (#eq? @_name "staticmethod"))
((decorated_definition (decorator (identifier) @_name)) @is.static (#eq? @_name "staticmethod"))
((decorated_definition (decorator [(identifier) (attribute)] @_name)) @is.getter
  (#match? @_name "(property|[.]setter|[.]deleter)$"))
((decorated_definition (decorator [(identifier) @_name (attribute attribute: (_) @_name)])) @is.declaration
  (#any-of? @_name "overload" "abstractmethod"))

; Variables

[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

[(parameters (identifier) @name @definition.parameter) (lambda_parameters (identifier) @name @definition.parameter)]
[
  (parameters [(list_splat_pattern) (dictionary_splat_pattern)] @name @definition.parameter @is.variadic)
  (lambda_parameters [(list_splat_pattern) (dictionary_splat_pattern)] @name @definition.parameter @is.variadic)
]
(typed_parameter . (identifier) @name type: (_) @type) @definition.parameter
(typed_parameter . [(list_splat_pattern) (dictionary_splat_pattern)] @name) @definition.parameter @is.variadic
(default_parameter name: (_) @name) @definition.parameter @is.optional
(typed_default_parameter name: (_) @name type: (_) @type) @definition.parameter @is.optional

((assignment
  left: (identifier) @name
  right: (call
    function: [(identifier) @_callee (attribute attribute: (_) @_callee)]
    arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @type)?))) @definition.variable @is.template
  (#eq? @_callee "TypeVar") (#eq? @_key "bound"))
(assignment left: (_) @name type: (_)? @type right: (_)? @value) @definition.variable
((named_expression name: (_) @name value: (_) @value) @definition.variable (#set! scope function))
(for_statement left: (_) @name @definition.variable right: (_) @elements)
(for_in_clause left: (_) @name right: (_) @elements) @definition.variable
(with_item value: (as_pattern . (_) @entered alias: (_) @name)) @definition.variable
(except_clause value: (as_pattern . (_) @value alias: (_) @name) @definition.variable)
(case_pattern (dotted_name . (identifier) @name .)) @definition.variable
(as_pattern (case_pattern) . (identifier) @name) @definition.variable
(splat_pattern (identifier) @name) @definition.variable
[(global_statement (identifier) @outer) (nonlocal_statement (identifier) @outer)]
(augmented_assignment left: (_) @target) @assignment
(return_statement (_) @return)
(yield) @return

; Tests, and where they hold

((call function: (identifier) @_callee arguments: (argument_list . (_) @name . (_) @type)) @test (#eq? @_callee "isinstance"))
((call function: (identifier) @_callee arguments: (argument_list . (_) @name)) @test (#match? @_callee "^_?is_"))
((not_operator argument: (_) @item) @test (#set! name "not"))
((boolean_operator left: (_) @item operator: "and" right: (_) @item) @test (#set! name "and"))
((boolean_operator left: (_) @item operator: "or" right: (_) @item) @test (#set! name "or"))

[
  (if_statement condition: [(call) (boolean_operator) (parenthesized_expression)] @condition consequence: (_) @narrow)
  (elif_clause condition: [(call) (boolean_operator) (parenthesized_expression)] @condition consequence: (_) @narrow)
  (while_statement condition: [(call) (boolean_operator)] @condition body: (_) @narrow)
  (conditional_expression . (_) @narrow . [(call) (boolean_operator)] @condition)
  (boolean_operator left: [(call) (boolean_operator)] @condition operator: "and" right: (_) @narrow)
  (block (assert_statement . [(call) (boolean_operator)] @condition) @body) @narrow
  (list_comprehension body: (_) @narrow (if_clause (call) @condition))
]
([
  (if_statement condition: [(not_operator) (boolean_operator)] @condition alternative: (_) @narrow)
  (boolean_operator left: [(not_operator) (boolean_operator)] @condition operator: "or" right: (_) @narrow)
  (block
    (if_statement
      condition: [(not_operator) (boolean_operator)] @condition
      consequence: (block [(return_statement) (raise_statement) (continue_statement) (break_statement)] .)) @body) @narrow
] (#set! name "not"))

; Imports

((import_statement name: (dotted_name) @module) @import (#set! alias first))
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import) @wildcard) @import
(future_import_statement) @skip

; Types

((type (identifier) @expr.this) (#eq? @expr.this "Self"))
(type (identifier) @expr.type)
((type (string (string_content) @of @inject) @expr.same) (#match? @of "^[A-Z_]|^[a-z_]+[.]|^(list|dict|set|frozenset|tuple|type)\\["))
((subscript
  value: (_) @_of
  subscript: [(string (string_content) @of @inject) @expr.same (list (string (string_content) @of @inject) @expr.same)])
  (#match? @_of "(^|[.])(Union|Optional|List|Dict|Set|Tuple|Type|Iterable|Iterator|Sequence|Mapping|Callable)$")
  (#match? @of "^[A-Z_][A-Za-z0-9_.]*$"))
((type (generic_type (identifier) @_of (type_parameter (type (list (string (string_content) @of @inject) @expr.same)))))
  (#eq? @_of "Callable") (#match? @of "^[A-Z_][A-Za-z0-9_.]*$"))
((keyword_argument name: (_) @_key value: (string (string_content) @of @inject) @expr.same)
  (#eq? @_key "bound") (#match? @of "^[A-Z_]"))
((call function: (identifier) @_callee arguments: (argument_list . (string (string_content) @of @inject) @expr.same))
  (#eq? @_callee "cast") (#match? @of "^[A-Z_]|^[a-z_]+[.]|^(list|dict|set|tuple|type)\\["))
(generic_type (identifier) @of (type_parameter (_)* @item)) @expr.index
(member_type (type) @of (identifier) @name) @expr.member
(union_type (_)* @item) @expr.either
(binary_operator left: (_) @item operator: "|" right: (_) @item) @expr.either

; Expressions

; Strings that must follow a rename.
((class_definition
  name: (_) @of
  body: (block (expression_statement (assignment left: (identifier) @_name right: (_ (string (string_content) @name) @expr.member)))))
  (#eq? @_name "__slots__"))
((assignment
  left: (identifier) @_name
  right: (call function: (_) @_callee arguments: (argument_list . (string (string_content) @expr.name))))
  (#eq? @expr.name @_name) (#match? @_callee "(TypeVar|ParamSpec|NewType)$"))
(class_pattern (dotted_name) @of (case_pattern (keyword_pattern . (identifier) @name) @expr.member))
(identifier) @expr.name
(attribute object: (_) @of attribute: (_) @name) @expr.member
((call function: (identifier) @_callee) @expr.super (#eq? @_callee "super"))
((call function: (_) @_callee arguments: (argument_list . (_) @type . (_) @of)) @expr.cast
  (#any-of? @_callee "cast" "typing.cast" "t.cast"))
(call function: (_) @of arguments: [(argument_list (_)* @item) (generator_expression) @item]) @expr.call
(keyword_argument name: (_) @key value: (_) @value) @entry
(subscript value: (_) @of subscript: (slice)) @expr.same
(subscript value: (_) @of subscript: (_)* @item) @expr.index
(await (_) @of) @expr.await
[
  (parenthesized_expression (_) @of)
  (assignment right: (_) @of)
  (binary_operator left: (_) @of operator: "/")
  (named_expression value: (_) @of)
  (list_splat_pattern (_) @of)
  (dictionary_splat_pattern (_) @of)
] @expr.same
(conditional_expression . (_) @item (_) @item .) @expr.either
(boolean_operator left: (_) @item right: (_) @item) @expr.either
[
  (tuple (_)* @item)
  (expression_list (_)* @item)
  (pattern_list (_)* @item)
  (tuple_pattern (_)* @item)
  (list_pattern (_)* @item)
] @expr.tuple
[(list (_)* @item) (list_comprehension body: (_) @item) (generator_expression body: (_) @item)] @expr.list
((yield (_)? @item) @expr.list (#set! name "Generator"))
([(set (_)* @item) (set_comprehension body: (_) @item)] @expr.list (#set! name "set"))
[
  (dictionary . (pair key: (_) @key value: (_) @value)?)
  (dictionary_comprehension body: (pair key: (_) @key value: (_) @value))
] @expr.map
([(string) (concatenated_string) (binary_operator left: (string))] @expr.literal (#set! name "str"))
([(integer) (float) (true) (false) (comparison_operator) (not_operator)] @expr.literal (#set! name "int"))
(none) @expr.nothing

(comment) @comment
