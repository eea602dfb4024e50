package dev.spar.runtime.interpret;

import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Variable;
import dev.spar.core.value.Rope;
import dev.spar.parser.Cascade;
import dev.spar.parser.Cell;
import dev.spar.parser.Lexer;
import dev.spar.parser.Parser;
import dev.spar.parser.Syntax;
import dev.spar.parser.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@code func} cell and its code block. */
public final class Subroutine {
  /** A subroutine of another script, with the run of that script whose cells it shares. */
  record Imported(Subroutine subroutine, Activation home) {}

  /** A parameter written {@code $p} takes its argument's text. */
  record Formal(Variable variable, boolean takesText, @Nullable Expr otherwise) {}

  /** What follows the keyword: {@code name@options(formals)}. */
  record Header(String options, List<Formal> formals) {}

  private final Program program;
  private final int start;
  private final int end;
  private final int resultCell;
  private final @Nullable String name;
  private @Nullable Header header;

  Subroutine(Program program, int start) {
    this.program = program;
    this.start = start;
    end = program.endOfBlock(start);
    resultCell = program.lastCalculation(start, end);
    Cell cell = program.cell(start);
    String declared = cell.text().substring(cell.bodyStart()).split("[@(]", 2)[0].strip();
    name = declared.isEmpty() ? null : declared;
  }

  public int start() {
    return start;
  }

  boolean contains(int index) {
    return index >= start && index < end;
  }

  @Nullable String name() {
    return name;
  }

  Header header() {
    Header known = header;
    if (known == null) {
      known = parseHeader();
      header = known;
    }
    return known;
  }

  private Header parseHeader() {
    Cell cell = program.cell(start);
    CellBinding binding = new CellBinding(program, start, cell.text());
    List<Formal> formals = new ArrayList<>();
    if (!(binding.parse(() -> Parser.expression(cell.text(), cell.bodyStart()))
        instanceof Syntax.Call call)) {
      return new Header("", formals);
    }
    for (Cascade.Item item : binding.binder().items(call.arguments())) {
      Syntax formal = item.parts().get(0);
      Syntax.Assignment withDefault =
          formal instanceof Syntax.Assignment assignment ? assignment : null;
      if (!((withDefault == null ? formal : withDefault.target()) instanceof Syntax.Word word)) {
        throw binding.binder().error(formal, "a parameter must be a name");
      }
      boolean takesText = word.name().startsWith("$");
      Expr otherwise = withDefault == null ? null : binding.binder().bind(withDefault.value());
      formals.add(
          new Formal(
              program.variable(word.name().substring(takesText ? 1 : 0)), takesText, otherwise));
    }
    return new Header(call.options(), formals);
  }

  /** A private copy of the block's cells and of the home's variables, holding the arguments. */
  Activation activate(Activation home, Activation caller, @Nullable Object[] arguments) {
    @Nullable Object[] block = Arrays.copyOfRange(home.cells(), start, end);
    Activation activation = home.child(home.cells(), block, caller);
    activation.blockStart = start;
    if (name == null) {
      if (arguments.length > program.grid().columns() - start % program.grid().columns()) {
        throw SplException.badArgument(
            "there are more arguments than cells in the subroutine's first row");
      }
      System.arraycopy(arguments, 0, block, 0, arguments.length);
      return activation;
    }
    List<Formal> formals = header().formals;
    if (arguments.length != formals.size()) {
      throw SplException.badArgument(
          name + " takes " + formals.size() + " arguments, not " + arguments.length);
    }
    for (int i = 0; i < arguments.length; i++) {
      formals.get(i).variable.setLocal(activation, arguments[i]);
    }
    return activation;
  }

  @Nullable Object run(Activation activation) {
    activation.executeBody(start + 1, end);
    List<@Nullable Object> returned = activation.returned;
    if (returned != null) {
      return returned.isEmpty() ? null : returned.get(0);
    }
    return resultCell < 0 ? null : Rope.plain(activation.blockCells()[resultCell - start]);
  }

  /** Prepares a run that hands over each returned value and goes on. */
  public Consumer<Consumer<@Nullable Object>> generator(
      Activation caller, @Nullable Object[] arguments) {
    Activation activation = activate(caller, caller, arguments);
    return reader -> {
      activation.yieldTo(reader);
      activation.executeBody(start + 1, end);
    };
  }

  /** {@code func@i}: what the body does to its cells and to variables stays. */
  @Nullable Object runInPlace(Activation caller, @Nullable Object[] arguments) {
    Activation activation = activate(caller, caller, arguments);
    try {
      return run(activation);
    } finally {
      System.arraycopy(activation.blockCells(), 0, caller.cells(), start, end - start);
      caller.adoptVariables(activation);
    }
  }

  /** {@code func@m}: evaluates the body's one expression where the call stands. */
  @Nullable Object inline(Context context, int callingCell, @Nullable Object[] arguments) {
    Activation caller = Activation.of(context);
    for (int i = 0; i < arguments.length; i++) {
      if (name == null) {
        caller.cells()[start + i] = arguments[i];
      } else if (i < header().formals.size()) {
        header().formals.get(i).variable.setLocal(caller, arguments[i]);
      }
    }
    return program.expression(callingCell, firstExpression()).eval(context);
  }

  /** The text of the body's first expression, with each parameter's name replaced by a text. */
  String expand(List<String> arguments) {
    String text = firstExpression();
    StringBuilder expanded = new StringBuilder();
    int copied = 0;
    for (Token token : Lexer.tokens(text, 0)) {
      for (int i = 0; i < Math.min(arguments.size(), header().formals.size()); i++) {
        if (token.span().in(text).equals(header().formals.get(i).variable.name())) {
          expanded.append(text, copied, token.span().start()).append(arguments.get(i));
          copied = token.span().end();
        }
      }
    }
    return expanded.append(text, copied, text.length()).toString();
  }

  private String firstExpression() {
    int first = program.nextCode(start + 1);
    Cell cell = first < end ? program.cell(first) : null;
    if (cell == null || !(cell.kind().isFormula() || cell.kind() == Cell.Kind.RETURN)) {
      throw SplException.badArgument("the body of a macro must be one expression");
    }
    return cell.text().substring(cell.bodyStart());
  }
}
