package dev.spar.runtime.interpret;

import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Chainable;
import dev.spar.core.plan.ChainAnalysis;
import dev.spar.core.plan.Plan;
import dev.spar.core.value.Rope;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.parser.Address;
import dev.spar.parser.Cascade;
import dev.spar.parser.Cell;
import dev.spar.parser.Cell.Kind;
import dev.spar.parser.Macros;
import dev.spar.parser.Parser;
import dev.spar.parser.Syntax;
import dev.spar.runtime.bind.Binder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compiles the text of one cell. Loops, forks and cursor blocks have classes of their own. */
final class Statements {
  final Program program;
  final int index;
  final CellBinding binding;
  final Binder binder;
  final CellRef self;

  /** The next cell in ordinary flow, and the next after this cell's code block. */
  final int next;

  final int afterBlock;

  private final Cell cell;
  private final String text;

  Statements(Program program, int index, String text) {
    this.program = program;
    this.index = index;
    this.text = text;
    cell = program.cell(index);
    binding = new CellBinding(program, index, text);
    binder = binding.binder();
    self = binding.cell(binding.location(), index);
    afterBlock = program.nextCode(program.endOfBlock(index));
    next = cell.skipsBlock() ? afterBlock : program.nextCode(index + 1);
  }

  /** An {@code else} is entered by the {@code if} that fails; ordinary flow passes over it. */
  static Statement compile(Program program, int index) {
    Kind kind = program.cell(index).kind();
    if (kind == Kind.ELSE || kind == Kind.ELSE_IF || kind == Kind.FUNC || kind == Kind.REDUCE) {
      int afterBlock = program.nextCode(program.endOfBlock(index));
      return activation -> afterBlock;
    }
    return entered(program, index);
  }

  static Statement entered(Program program, int index) {
    String text = program.cell(index).text();
    return program.wrapped(
        Macros.has(text)
            ? new MacroStatement(program, index)
            : new Statements(program, index, text).statement(),
        index);
  }

  /** A cell's text with its macros replaced by their present values. */
  static String expanded(Activation activation, int index) {
    Program program = activation.program;
    String text = program.cell(index).text();
    if (!Macros.has(text)) {
      return text;
    }
    return new CellBinding(program, index, text)
        .parse(
            () ->
                Macros.expand(
                    text,
                    macro -> {
                      Object value = program.expression(index, macro).eval(activation.context);
                      return value == null ? "" : Texts.of(value);
                    },
                    program.grid()));
  }

  Statement statement() {
    if (!cell.options().isEmpty() && cell.kind() != Kind.FORK) {
      throw new SplException(
          ErrorCode.UNKNOWN_OPTION, keyword() + " has no option @" + cell.options().charAt(0));
    }
    return switch (cell.kind()) {
      case CALCULATION -> calculation(expression());
      case EXECUTION -> execution(expression());
      case SQL -> calculation(SqlCell.bind(program, index, binding));
      case IF, ELSE_IF -> condition(expression());
      case ELSE -> withoutArguments(activation -> next);
      case FOR -> new ForStatement(this);
      case NEXT -> leave(Statement.NEXT);
      case BREAK -> leave(Statement.BREAK);
      case RETURN, RESULT -> result(binder.bindList(arguments()));
      case END -> end(binder.bindList(arguments()));
      case CLEAR -> clear();
      case GOTO -> jump();
      case TRY -> withoutArguments(attempt());
      case FORK -> new ForkStatement(program, index);
      case CURSOR -> new CursorStatement(this);
      default -> activation -> afterBlock;
    };
  }

  Expr expression() {
    return binder.bind(binding.parse(() -> Parser.expression(text, cell.bodyStart())));
  }

  Cascade arguments() {
    return binding.parse(() -> Parser.arguments(text, cell.bodyStart()));
  }

  private String keyword() {
    return cell.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private Statement withoutArguments(Statement statement) {
    if (!text.substring(cell.bodyStart()).isBlank()) {
      throw new SplException(ErrorCode.SYNTAX, keyword() + " takes no arguments")
          .hint("Cells are separated by tabs, not by spaces.");
    }
    return statement;
  }

  private Statement calculation(Expr value) {
    Chainable chain = value instanceof Chainable chainable ? chainable : null;
    CellRef own = self;
    int following = next;
    return activation -> {
      Object result =
          chain == null ? value.evalRope(activation.context) : valueOrPlan(chain, activation);
      own.assign(activation.context, result);
      if (activation.inCodeBlock) {
        activation.lastCalculated = Rope.plain(result);
      }
      return following;
    };
  }

  /** A cell that only one later call reads holds its plan, for that call to extend. */
  private @Nullable Object valueOrPlan(Chainable chain, Activation activation) {
    Context context = activation.context;
    Object value = chain.evalChain(context);
    return !(value instanceof Number || value instanceof Seq)
            && value instanceof Plan plan
            && !mayDefer(context)
            && !isLeftToCaller(plan, activation)
        ? Chainable.finish(plan, context, plan.location())
        : value;
  }

  private boolean isLeftToCaller(Plan plan, Activation activation) {
    ChainAnalysis chains =
        activation.givesPlan ? activation.job().service(ChainAnalysis.class) : null;
    return chains != null
        && !(plan instanceof Plan.Apply last && last.step().givesOneValue())
        && chains.endsScript(index, activation.context);
  }

  private boolean mayDefer(Context context) {
    ChainAnalysis chains = context.job().service(ChainAnalysis.class);
    return chains != null && chains.mayDefer(index, context);
  }

  private Statement execution(Expr action) {
    int following = next;
    return activation -> {
      action.evalRope(activation.context);
      return following;
    };
  }

  private Statement condition(Expr test) {
    CellRef own = self;
    int whenTrue = next;
    int alternative = alternative();
    int whenFalse = afterBlock;
    return activation -> {
      Object value = test.eval(activation.context);
      own.assign(activation.context, value);
      if (Values.isTrue(value)) {
        return whenTrue;
      }
      return alternative < 0 ? whenFalse : activation.enter(alternative);
    };
  }

  /** The {@code else} that belongs to this condition, or -1. */
  int alternative() {
    int columns = program.grid().columns();
    int unclaimed = 0;
    for (int other = index + 1; other % columns != 0; other++) {
      Kind kind = program.cell(other).kind();
      if (unclaimed == 0 && (kind == Kind.ELSE || kind == Kind.ELSE_IF)) {
        return other;
      }
      unclaimed += kind == Kind.IF ? 1 : kind == Kind.ELSE ? -1 : 0;
    }
    int below = blockBelow(program, index);
    return below >= 0
            && (program.cell(below).kind() == Kind.ELSE
                || program.cell(below).kind() == Kind.ELSE_IF)
        ? below
        : -1;
  }

  /** The cell that ends a cell's code block, if it stands in the same column; else -1. */
  static int blockBelow(Program program, int index) {
    int first = program.endOfBlock(index);
    while (first < program.size() && program.cell(first).kind() == Kind.BLANK) {
      first++;
    }
    return first < program.size()
            && program.address(first).column() == program.address(index).column()
        ? first
        : -1;
  }

  private Statement leave(int signal) {
    List<Cascade.Item> items = binder.items(arguments());
    int named = items.isEmpty() ? -1 : cellNamed(items.get(0).parts().get(0));
    Subroutine subroutine = program.subroutineAround(index);
    for (int loop = index - 1; loop > (subroutine == null ? -1 : subroutine.start()); loop--) {
      if (program.cell(loop).kind() == Kind.FOR
          && program.endOfBlock(loop) > index
          && (named < 0 || named == loop)) {
        return signal(signal, loop);
      }
    }
    throw new SplException(
        ErrorCode.SYNTAX,
        keyword() + (named < 0 ? " is not inside a loop" : " names no loop that it is inside"));
  }

  private Statement jump() {
    List<Cascade.Item> items = binder.items(arguments());
    if (items.size() != 1) {
      throw new SplException(ErrorCode.SYNTAX, "goto needs one cell");
    }
    return signal(Statement.GOTO, cellNamed(items.get(0).parts().get(0)));
  }

  private static Statement signal(int signal, int target) {
    return activation -> {
      activation.target = target;
      return signal;
    };
  }

  private int cellNamed(Syntax syntax) {
    Address address = binder.address(syntax);
    if (address == null) {
      throw binder.error(syntax, keyword() + " needs a cell of this script");
    }
    return program.index(address);
  }

  static List<@Nullable Object> evalAll(List<@Nullable Expr> expressions, Activation activation) {
    List<@Nullable Object> values = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      values.add(expression == null ? null : expression.eval(activation.context));
    }
    return values;
  }

  private Statement result(List<@Nullable Expr> expressions) {
    boolean goesOn = cell.kind() == Kind.RESULT;
    int following = next;
    return activation -> {
      List<@Nullable Object> values = evalAll(expressions, activation);
      if (activation.yielded != null) {
        values.forEach(activation.yielded);
      } else if (goesOn && activation.results != null) {
        activation.results.addAll(values);
      } else {
        activation.returned = values;
        return Statement.RETURN;
      }
      return following;
    };
  }

  private static Statement end(List<@Nullable Expr> message) {
    return activation -> {
      Object reason = Activation.oneValue(evalAll(message, activation));
      if (reason != null) {
        throw new SplException(ErrorCode.ENDED, Texts.of(reason));
      }
      return Statement.RETURN;
    };
  }

  private Statement clear() {
    List<CellRef> cells = new ArrayList<>();
    for (Cascade.Item item : binder.items(arguments())) {
      Syntax first = item.parts().get(0);
      Syntax last = item.parts().get(item.parts().size() - 1);
      if (last instanceof Syntax.Omitted) {
        for (int each = cellNamed(first); each < program.endOfBlock(cellNamed(first)); each++) {
          cells.add(binding.cell(binding.location(), each));
        }
      } else {
        binder
            .range(first, last)
            .forEach(address -> cells.add(binding.cell(binding.location(), address)));
      }
    }
    return activation -> {
      cells.forEach(each -> each.assign(activation.context, null));
      return next;
    };
  }

  private Statement attempt() {
    int end = program.endOfBlock(index);
    return activation -> {
      activation.tryDepth++;
      try {
        int signal = activation.execute(index + 1, end);
        return signal < 0 ? signal : afterBlock;
      } catch (SplException e) {
        if (!e.code().isCatchable()) {
          throw e;
        }
        self.assign(activation.context, e.getMessage());
        return afterBlock;
      } finally {
        activation.tryDepth--;
      }
    };
  }
}
