package dev.spar.runtime.hot;

import dev.spar.core.arithmetic.NumericOperator;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Index;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Prefix;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.kernel.JavaCompiler;
import dev.spar.runtime.hot.LoopBody.Line;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes a loop as calls on {@link Register}s, with Java's own jumps between its cells. Whatever
 * has no such form is left to the row evaluator or the interpreter, in its place.
 */
public final class LoopCompiler {
  /** The JIT does not compile a method that is much longer than this many operations make it. */
  private static final int MOST_OPERATIONS = 250;

  private record Operands(String left, String right) {
    String areIntegers() {
      return "Register.areIntegers(" + this + ")";
    }

    @Override
    public String toString() {
      return left + ", " + right;
    }
  }

  private final Context context;

  private final Map<Hideable, Expr> meanings = new HashMap<>();
  private final StringBuilder code = new StringBuilder();
  private final Map<String, Expr> places = new LinkedHashMap<>();
  private final List<@Nullable Object> literals = new ArrayList<>();
  private final List<@Nullable Object> constants = new ArrayList<>();
  private final List<Location> locations = new ArrayList<>();
  private final CallCompiler calls = new CallCompiler(this);
  private final StringBuilder arrays = new StringBuilder();
  private int locals;
  private int temporaries;
  private int operations;
  private int escapes;

  private LoopCompiler(Context context) {
    this.context = context;
  }

  Context context() {
    return context;
  }

  /**
   * The loop for the variables that exist now; null if it would be no faster than the interpreter.
   */
  public static @Nullable CompiledLoop compile(LoopBody loop, Context context, boolean regardless) {
    LoopCompiler compiler = new LoopCompiler(context);
    compiler.loop(loop);
    boolean pays = regardless || compiler.operations >= 3 * compiler.escapes;
    return pays && compiler.operations + compiler.escapes <= MOST_OPERATIONS
        ? compiler.finish()
        : null;
  }

  private void loop(LoopBody loop) {
    code.append("for (;;) {\n");
    String value;
    if (loop.condition() == null) {
      value = temporary();
      mark(loop.cell());
      code.append("boolean more = f.next(rounds, " + value + ");\n");
    } else {
      value = value(loop.condition());
      code.append("boolean more = " + value + ".isTrue();\n");
    }
    code.append(
        place(loop.cell()) + ".assign(" + value + "); if (!more) return 0; f.beginRound();\n");
    List<Line> lines = loop.lines();
    for (int label = lines.size(); label > 0; label--) {
      code.append("L" + label + ": {\n");
    }
    for (int i = 0; i < lines.size(); i++) {
      line(lines.get(i), lines);
      code.append("}\n");
    }
    code.append("}\n");
  }

  private void line(Line line, List<Line> lines) {
    mark(line.location());
    boolean interpreted =
        line.statement() >= 0 && !(line.expr() instanceof MemberCall call && calls.takes(call));
    if (interpreted) {
      escapes++;
      code.append(
          "{ int signal = f.interpret("
              + line.statement()
              + "); if (signal < 0) return signal; }\n");
    }
    String value = line.expr() == null || interpreted ? null : value(line.expr());
    if (line.result() != null && value != null) {
      code.append(place(line.result()) + ".assign(" + value + ");\n");
    }
    if (line.otherwise() != line.next()) {
      code.append("if (!" + value + ".isTrue()) " + jump(line.otherwise(), lines));
    }
    code.append(
        "if (rounds != null) "
            + jump(line.next(), lines)); // A test, so that no line is unreachable.
  }

  /** Line i follows the end of the block labelled i. */
  private static String jump(int number, List<Line> lines) {
    int line = 0;
    while (line < lines.size() && lines.get(line).number() < number) {
      line++;
    }
    return "break L" + line + ";\n";
  }

  /** Emits an expression, and returns the register that then holds its value. */
  String value(Expr expr) {
    if (expr instanceof Constant constant) {
      literals.add(constant.value());
      return "c" + (literals.size() - 1);
    } else if (hasRegister(expr)) {
      return place(expr);
    } else if (expr instanceof Hideable call
        && (call.isBuiltIn() || call.variable().exists(context.scope()))) {
      meanings.put(call, call.meaning(context));
      return value(call.meaning(context));
    } else if (expr instanceof Comma) {
      List<String> parts = expr.operands().stream().map(this::value).toList();
      return parts.get(parts.size() - 1);
    } else if (expr instanceof Assignment assignment) {
      return assignment(assignment);
    }
    String result = temporary();
    operations++;
    if (!operator(expr, result) && !branching(expr, result) && !call(expr, result)) {
      operations--;
      escapes++;
      code.append("f.eval(" + result + ", " + constant(expr) + ", " + mayWrite(expr) + ");\n");
    }
    return result;
  }

  /** Emits expressions in turn, each into a register that the later ones leave alone. */
  List<String> values(List<Expr> exprs) {
    return exprs.stream().map(expr -> copyOf(value(expr))).toList();
  }

  private boolean call(Expr expr, String result) {
    if (expr instanceof MemberCall call && calls.takes(call)) {
      calls.memberCall(call, result);
      return true;
    }
    return expr instanceof FunctionCall call && calls.call(call, result);
  }

  /** Whether none of it is left to the row evaluator. */
  boolean isCompiled(Expr expr) {
    LoopCompiler trial = new LoopCompiler(context);
    trial.value(expr);
    return trial.escapes == 0;
  }

  /** The registers of the cells and variables that they read. */
  List<String> placesIn(List<Expr> exprs) {
    LoopCompiler trial = new LoopCompiler(context);
    exprs.forEach(trial::value);
    return trial.places.values().stream().map(this::place).toList();
  }

  /** A call may read a cursor, whose attached steps may assign. */
  private static boolean mayWrite(Expr expr) {
    return !expr.traits().isPure()
        || expr instanceof MemberCall
        || expr.operands().stream().anyMatch(LoopCompiler::mayWrite);
  }

  private boolean operator(Expr expr, String result) {
    if (expr instanceof Operation operation) {
      operation(operation.kind(), operands(operation.left(), operation.right(), expr), result);
    } else if (expr instanceof Comparison comparison) {
      Operands operands = operands(comparison.left(), comparison.right(), expr);
      Comparison.Kind kind = comparison.kind();
      String test =
          operands.areIntegers()
              + " ? "
              + word(operands.left)
              + " "
              + kind.symbol()
              + " "
              + word(operands.right)
              + " : Register.areNumbers("
              + operands
              + ") ? Register.compare("
              + operands
              + ") "
              + kind.symbol()
              + " 0 : Register.holds(Comparison.Kind."
              + kind
              + ", "
              + operands
              + ", f.context)";
      if (comparison.testsForBlank()) {
        test =
            "Register.eitherHoldsRope("
                + operands
                + ") ? "
                + (kind == Comparison.Kind.NOT_EQUAL)
                + " : "
                + test;
      }
      code.append(result + ".setBoolean(" + test + ");\n");
    } else if (expr instanceof Prefix prefix && prefix.kind() == Prefix.Kind.NOT) {
      String operand = value(prefix.operand());
      code.append(result + ".setBoolean(!" + operand + ".isTrue());\n");
    } else if (expr instanceof Prefix prefix && prefix.kind() != Prefix.Kind.PLUS) {
      String operand = value(prefix.operand());
      mark(expr.location());
      line(result + ".negate(" + operand + ");");
    } else if (expr instanceof Dot dot) {
      String holder = value(dot.receiver());
      line("if (!" + result + ".loadWordAgain(" + holder + "))");
      line("f.field(" + result + ", " + holder + ", " + constant(dot) + ");");
    } else if (expr instanceof Name name && name.variable().exists(context.scope())) {
      line("f.shared(" + result + ", " + constant(name) + ");");
    } else if (expr instanceof SequenceOf) {
      StringJoiner members = new StringJoiner(", ", ".setObject(Seq.of(new Object[] {", "}));");
      values(expr.operands()).forEach(member -> members.add(member + ".boxed()"));
      line(result + members);
    } else if (expr instanceof Index index) {
      String target = held(value(index.target()), index.position());
      code.append("if (" + target + ".isNull()) " + result + ".copy(" + target + "); else {\n");
      String position = value(index.position());
      mark(expr);
      line(result + ".member(" + target + ", " + position + "); f.note(" + result + "); }");
    } else {
      return false;
    }
    return true;
  }

  private boolean branching(Expr expr, String result) {
    int open = 0;
    if (expr instanceof Logic logic) {
      code.append(result + ".setBoolean(" + logic.isConjunction() + ");\n");
      for (Expr term : logic.operands()) {
        String value = value(term);
        code.append(
            "if ("
                + value
                + ".isTrue() != "
                + logic.isConjunction()
                + ") "
                + result
                + ".setBoolean("
                + !logic.isConjunction()
                + "); else {\n");
        open++;
      }
    } else if (expr instanceof Choice choice && choice.subject() == null) {
      for (Choice.Branch branch : choice.branches()) {
        String test = value(branch.test());
        code.append("if (" + test + ".isTrue()) {\n");
        copy(branch.result(), result);
        code.append("} else {\n");
        open++;
      }
      copy(choice.otherwise(), result);
    } else {
      return false;
    }
    code.append("}".repeat(open));
    return true;
  }

  private void copy(Expr expr, String into) {
    String value = value(expr);
    code.append(into + ".copy(" + value + ");\n");
  }

  private String assignment(Assignment assignment) {
    Expr target = assignment.target();
    target =
        target instanceof Hideable call && call.variable().isLocal(context.scope())
            ? call.member()
            : target;
    String value = held(value(assignment.value()), target);
    operations++;
    if (hasRegister(target)) {
      code.append(place(target) + ".assign(" + value + ");\n");
    } else if (target instanceof Index index) {
      String sequence = held(value(index.target()), index.position());
      String position = value(index.position());
      mark(assignment);
      line(value + ".storeIn(" + sequence + ", " + position + ");");
    } else if (target instanceof Dot dot) {
      String holder = value(dot.receiver());
      mark(assignment);
      line("f.setField(" + holder + ", " + constant(dot) + ", " + value + ");");
    } else {
      escapes++;
      mark(assignment);
      code.append("f.assign(" + constant(target) + ", " + value + ");\n");
    }
    return value;
  }

  private Operands operands(Expr left, Expr right, Expr operator) {
    Operands both = new Operands(held(value(left), right), value(right));
    mark(operator);
    return both;
  }

  /** Integers are taken in place, so that the JIT profiles each operator apart. */
  private void operation(Operation.Kind kind, Operands operands, String result) {
    NumericOperator operator = kind.onNumbers();
    String name = kind.name().toLowerCase(Locale.ROOT);
    if (operator != null && !operator.givesFloat(false)) {
      String value =
          "Arithmetic." + name + "(" + word(operands.left) + ", " + word(operands.right) + ")";
      line(
          "if ("
              + operands.areIntegers()
              + ") "
              + result
              + ".setResult(NumericOperator."
              + operator.name()
              + ", "
              + operands
              + ", "
              + value
              + "); else");
    }
    boolean takesFloats =
        operator != null
            && operator != NumericOperator.QUOTIENT
            && operator != NumericOperator.REMAINDER;
    line(
        result
            + "."
            + (takesFloats ? name + "(" : "apply(Operation.Kind." + kind.name() + ", ")
            + operands
            + ");");
  }

  /** The integer in a register; a literal as such, for dividing by one is much faster. */
  private String word(String register) {
    Object literal =
        register.startsWith("c") ? literals.get(Integer.parseInt(register.substring(1))) : null;
    return literal instanceof Integer ? "(" + literal + "L)" : register + ".word()";
  }

  /** The value in a register that evaluating {@code later} cannot change. */
  private String held(String register, Expr later) {
    return mayWrite(later) ? copyOf(register) : register;
  }

  /** The value in a register that no assignment can change. */
  String copyOf(String register) {
    if (!register.startsWith("p")) {
      return register;
    }
    String copy = temporary();
    code.append(copy + ".copy(" + register + ");\n");
    return copy;
  }

  boolean hasRegister(Expr expr) {
    return expr instanceof CellRef
        || (expr instanceof Name name && name.variable().isLocal(context.scope()));
  }

  private String place(Expr expr) {
    String key =
        expr instanceof CellRef cell
            ? (cell.isInBlock() ? "block " : "cell ") + cell.slot()
            : "variable " + expr.defaultName();
    places.putIfAbsent(key, expr);
    return "p" + List.copyOf(places.keySet()).indexOf(key);
  }

  private String temporary() {
    return "t" + temporaries++;
  }

  /** An array of registers, which is made before the loop. */
  String array(List<String> registers) {
    arrays.append("Register[] v" + locals + " = {" + String.join(", ", registers) + "};\n");
    return "v" + locals++;
  }

  /** A Java variable that is set here. */
  String local(String type, String value) {
    line(type + " v" + locals + " = " + value + ";");
    return "v" + locals++;
  }

  void line(String statement) {
    code.append(statement).append('\n');
  }

  String constant(@Nullable Object value) {
    constants.add(value);
    return "k[" + (constants.size() - 1) + "]";
  }

  private void mark(Expr expr) {
    mark(expr.location());
  }

  void mark(Location location) {
    locations.add(location);
    code.append("f.at = " + (locations.size() - 1) + ";\n");
  }

  private CompiledLoop finish() {
    StringBuilder source =
        new StringBuilder(
            "import dev.spar.core.arithmetic.*; import dev.spar.core.data.*; import dev.spar.core.expr.*; import dev.spar.core.function.*; import dev.spar.runtime.hot.*;\n");
    source.append("public final class Generated extends CompiledLoop.Code {\n");
    source.append("public int run(RegisterFrame f, LoopRounds rounds, Object[] k) {\n");
    int next = 0;
    Map<Integer, @Nullable Object> loaded = new HashMap<>();
    for (int i = 0; i < places.size(); i++) {
      source.append("Register p" + i + " = f.registers[" + next++ + "];\n");
    }
    for (int i = 0; i < literals.size(); i++) {
      loaded.put(next, literals.get(i));
      source.append("Register c" + i + " = f.registers[" + next++ + "];\n");
    }
    for (int i = 0; i < temporaries; i++) {
      source.append("Register t" + i + " = f.registers[" + next++ + "];\n");
    }
    CompiledLoop.Code compiled =
        JavaCompiler.compile(
            source.append(arrays).append(code).append("}}").toString(), CompiledLoop.Code.class);
    return new CompiledLoop(
        compiled,
        List.copyOf(places.values()),
        meanings,
        next,
        loaded,
        constants.toArray(),
        locations);
  }
}
