// Prints what javac makes of each name in the Java below a folder. definitions.py describes the output.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.ToolProvider;

public class JavaDefinitions extends TreePathScanner<Void, Void> {
  record Use(String place, Element target, List<? extends Element> constructors) {}

  static Path root;
  static Trees trees;
  static final Map<Element, String> declared = new HashMap<>();
  static final List<Use> uses = new ArrayList<>();

  final CompilationUnitTree unit;
  final String file, text;

  JavaDefinitions(CompilationUnitTree unit) throws Exception {
    this.unit = unit;
    file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    text = unit.getSourceFile().getCharContent(true).toString();
  }

  public static void main(String[] arguments) throws Exception {
    root = Path.of(arguments[0]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null);
    var sources = Files.walk(root).filter(it -> it.toString().matches(".*/\\w+[.]java")).toList();
    // A library that is absent must not stop it.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, files, it -> {}, options, null, files.getJavaFileObjectsFromPaths(sources));
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new JavaDefinitions(unit).scan(new TreePath(unit), null);
    for (var use : uses) {
      var top = use.target;
      while (top.getEnclosingElement() != null && top.getEnclosingElement().getKind() != ElementKind.PACKAGE) top = top.getEnclosingElement();
      // What the compiler generates, such as an enum's `values`, has no place.
      if (declared.containsKey(top) && !declared.containsKey(use.target)) continue;
      var expect = Stream.concat(Stream.of(use.target), use.constructors.stream()).map(declared::get).filter(Objects::nonNull).toList();
      System.out.printf("{%s, \"name\": \"%s\", \"expect\": %s}%n", use.place, use.target.getSimpleName(), expect);
    }
  }

  int start(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  int end(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  /** The name is the first word of its spelling after the modifiers. */
  void declare(Tree tree, Tree modifiers) {
    var element = trees.getElement(getCurrentPath());
    if (element == null || end(tree) < 0) return;
    var named = element.getKind() == ElementKind.CONSTRUCTOR ? element.getEnclosingElement() : element;
    var word = Pattern.compile("(?<![\\w$])" + Pattern.quote(named.getSimpleName().toString()) + "(?![\\w$])").matcher(text);
    if (word.find(Math.max(start(tree), modifiers == null ? 0 : end(modifiers)))) {
      declared.put(element, "[\"%s\", %d]".formatted(file, unit.getLineMap().getLineNumber(word.start()) - 1));
    }
  }

  void use(Tree tree) {
    var target = trees.getElement(getCurrentPath());
    if (target == null || target.getKind() == ElementKind.PACKAGE || target.asType().getKind() == TypeKind.ERROR) return;
    var name = target.getSimpleName().toString();
    int at = end(tree) - name.length();
    if (!text.startsWith(name, at) || Set.of("this", "super", "class").contains(name)) return;
    var around = getCurrentPath().getParentPath();
    var written = around.getLeaf() instanceof ParameterizedTypeTree applied && applied.getType() == tree ? applied : tree;
    if (written != tree) around = around.getParentPath();
    if (around.getLeaf() instanceof ClassTree type && type.getSimpleName().isEmpty()) return;
    List<? extends Element> constructors = List.of();
    if (around.getLeaf() instanceof NewClassTree made && made.getIdentifier() == written) {
      // An anonymous class has a constructor of its own, which hides the one that it calls.
      var called = Stream.ofNullable(trees.getElement(around)).toList();
      constructors = made.getClassBody() == null ? called : ElementFilter.constructorsIn(target.getEnclosedElements());
    }
    long line = unit.getLineMap().getLineNumber(at), character = at - unit.getLineMap().getStartPosition(line);
    uses.add(new Use("\"file\": \"%s\", \"line\": %d, \"character\": %d".formatted(file, line - 1, character), target, constructors));
  }

  @Override
  public Void scan(Tree tree, Void nothing) {
    return tree instanceof ImportTree ? null : super.scan(tree, nothing);
  }

  @Override
  public Void visitClass(ClassTree tree, Void nothing) {
    declare(tree, tree.getModifiers());
    return super.visitClass(tree, nothing);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void nothing) {
    declare(tree, tree.getModifiers());
    return super.visitMethod(tree, nothing);
  }

  @Override
  public Void visitVariable(VariableTree tree, Void nothing) {
    declare(tree, tree.getModifiers());
    return super.visitVariable(tree, nothing);
  }

  @Override
  public Void visitTypeParameter(TypeParameterTree tree, Void nothing) {
    declare(tree, null);
    return super.visitTypeParameter(tree, nothing);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void nothing) {
    use(tree);
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
    use(tree);
    return super.visitMemberSelect(tree, nothing);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void nothing) {
    use(tree);
    return super.visitMemberReference(tree, nothing);
  }
}
