// Prints what the TypeScript checker makes of each name below a folder. definitions.py describes the output.
const { join, relative } = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
const written = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile).config ?? {};
const { baseUrl, paths, pathsBasePath } = ts.parseJsonConfigFileContent(written, ts.sys, root).options;
const program = ts.createProgram(ts.sys.readDirectory(root, [".ts", ".tsx", ".js", ".jsx"], ["**/node_modules"]), {
  ...{ baseUrl, paths, pathsBasePath, strict: true, allowJs: true, types: [], jsx: ts.JsxEmit.Preserve },
  ...{ target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve, allowImportingTsExtensions: true },
});
const checker = program.getTypeChecker();
const isInside = (file) => file.fileName.startsWith(root + "/") && !file.fileName.includes("/node_modules/");

function placeOf(declaration) {
  const file = declaration.getSourceFile();
  const start = ts.isSourceFile(declaration) ? 0 : (ts.getNameOfDeclaration(declaration) ?? declaration).getStart();
  return [relative(root, file.fileName), file.getLineAndCharacterOfPosition(start).line];
}

/** Follows imports, and the exports of CommonJS, to the end. Every place on the way that is no import counts. */
function declarationsOf(name) {
  const symbol = checker.getSymbolAtLocation(name);
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const found = [...(target?.declarations ?? [])];
  for (const it of found) {
    if (ts.isShorthandPropertyAssignment(it)) found.push(...(checker.getShorthandAssignmentValueSymbol(it)?.declarations ?? []));
  }
  // A whole module may lead to the top of its file.
  for (const it of [...found]) if (/^module\.exports\s*(=|$)/.test(it.getSourceFile().text.slice(it.getStart(), Math.min(it.end, it.getStart() + 20)))) found.push(it.getSourceFile());
  const callee = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const constructor = ts.isNewExpression(callee.parent) && checker.getResolvedSignature(callee.parent)?.declaration;
  const own = constructor && ts.isConstructorDeclaration(constructor) && found.includes(constructor.parent);
  return own ? [...found, ...constructor.parent.members.filter(ts.isConstructorDeclaration)] : found;
}

/** `module` and `exports` are declared by nobody. */
function isOfCommonJs(name) {
  const isOfExports = (it) => ts.isPropertyAccessExpression(it) && it.expression.text === "module" && it.name.text === "exports";
  return isOfExports(name.parent) || (name.text === "exports" && name.parent.expression === name);
}

function visit(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
  const isKey = node.parent?.name === node && !ts.isPropertyAccessExpression(node.parent);
  if (ts.isMemberName(node) && !isKey && !isOfCommonJs(node)) {
    const declarations = declarationsOf(node);
    const inside = declarations.filter((it) => isInside(it.getSourceFile()));
    const isDeclared = inside.some((it) => ts.getNameOfDeclaration(it) === node);
    if (declarations.length && !isDeclared && (!inside.length || inside.length === declarations.length)) {
      const file = node.getSourceFile();
      const position = file.getLineAndCharacterOfPosition(node.getStart());
      console.log(JSON.stringify({ file: relative(root, file.fileName), ...position, name: node.text, expect: inside.map(placeOf) }));
    }
  }
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter(isInside).forEach(visit);
