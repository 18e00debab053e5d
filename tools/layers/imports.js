// Finds what a TypeScript file imports, from the compiler's own syntax tree.

const ts = require('typescript/ast');

// Each of these gives a public module by its name.
const PUBLIC_LOADERS = new Set(['loadBuiltin', 'getBuiltinModule']);

const isImportCall = (node) => ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
const isRequire = (node) => ts.isIdentifier(node) && node.text === 'require';
const isText = (node) => node !== undefined && (ts.isStringLiteral(node) || ts.isNoSubstitutionTemplateLiteral(node));

function isTypeOnly(declaration) {
  if (ts.isExportDeclaration(declaration)) return declaration.isTypeOnly;
  const clause = declaration.importClause;
  if (clause?.phaseModifier === ts.SyntaxKind.TypeKeyword) return true;
  return !clause?.name && clause?.namedBindings?.elements?.every((element) => element.isTypeOnly) === true;
}

/** The CommonJS loader makes functions named `require` for scripts. Those are not the library's. */
function declaresRequire(node) {
  if (!ts.isBlock(node)) return false;
  const declarations = node.statements.flatMap((statement) => statement.declarationList?.declarations ?? [statement]);
  return declarations.some(({ name }) => name && isRequire(name));
}

/**
 * Returns `{ line, specifier, when }` for each import. `when` is 'load', 'use' (a lazy import) or 'never' (only types).
 * An import that cannot be followed has no specifier.
 */
function findImports(file) {
  const found = [];
  const add = (node, specifier, when) =>
    found.push({ line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1, specifier, when });

  function visit(node, hasOwnRequire) {
    if ((ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier)
      return add(node, node.moduleSpecifier.text, isTypeOnly(node) ? 'never' : 'load');
    if (ts.isImportTypeNode(node)) add(node, node.argument.literal.text, 'never');
    if (ts.isCallExpression(node)) {
      const [first] = node.arguments;
      if (isRequire(node.expression) && first && isImportCall(first) && isText(first.arguments[0]))
        return add(node, first.arguments[0].text, 'use');
      if (PUBLIC_LOADERS.has((node.expression.name ?? node.expression).text) && isText(first))
        add(node, first.text, 'use');
    }
    const usesRequire = isRequire(node) && node.parent.name !== node && !hasOwnRequire;
    if (usesRequire || isImportCall(node) || ts.isImportEqualsDeclaration(node)) return add(node, undefined, 'use');
    const isShadowed = hasOwnRequire || declaresRequire(node);
    node.forEachChild((child) => void visit(child, isShadowed));
  }

  visit(file, false);
  return found;
}

module.exports = { findImports };
