import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints each method's declaration and each call in the given files, with the method that javac takes it for. */
class Calls {
  public static void main(String[] paths) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    JavacTask task = (JavacTask) compiler.getTask(null, files, error -> {}, java.util.List.of("-proc:none"), null, files.getJavaFileObjects(paths));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Trees trees = Trees.instance(task);
    SourcePositions positions = trees.getSourcePositions();
    for (CompilationUnitTree unit : units) {
      String text = unit.getSourceFile().getCharContent(true).toString();
      new TreePathScanner<Void, Void>() {
        @Override public Void visitMethod(MethodTree method, Void none) {
          String name = method.getName().toString();
          if (method.getReturnType() != null) {
            long afterType = positions.getEndPosition(unit, method.getReturnType());
            if (afterType >= 0) print("definition", name, text.indexOf(name, (int) afterType));
          }
          return super.visitMethod(method, none);
        }

        @Override public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
          ExpressionTree callee = call.getMethodSelect();
          printCall(callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString(), callee);
          return super.visitMethodInvocation(call, none);
        }

        @Override public Void visitMemberReference(MemberReferenceTree reference, Void none) {
          printCall(reference.getName().toString(), reference);
          return super.visitMemberReference(reference, none);
        }

        void printCall(String name, Tree callee) {
          long end = positions.getEndPosition(unit, callee);
          if (end >= 0) print("call", name, (int) end - name.length());
        }

        void print(String role, String name, int offset) {
          Element element = trees.getElement(getCurrentPath());
          boolean isKnown = element != null && element.getKind() == ElementKind.METHOD;
          System.out.println(String.join("\t", role, unit.getSourceFile().getName(),
              "" + unit.getLineMap().getLineNumber(offset), "" + (offset - text.lastIndexOf('\n', offset)), name,
              isKnown ? task.getElements().getBinaryName((TypeElement) element.getEnclosingElement()) + "." + name : ""));
        }
      }.scan(unit, null);
    }
  }
}
