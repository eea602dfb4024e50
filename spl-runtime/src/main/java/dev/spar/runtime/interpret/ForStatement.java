package dev.spar.runtime.interpret;

import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Tabular;
import dev.spar.core.function.Conversion;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.stream.Cursor;
import dev.spar.core.stream.RunEnds;
import dev.spar.core.value.Values;
import dev.spar.parser.Cascade;
import dev.spar.runtime.hot.CompiledLoop;
import dev.spar.runtime.hot.LoopRounds;
import dev.spar.runtime.hot.Register;
import dev.spar.runtime.hot.RegisterFrame;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code for}, whose form depends on the run-time type of its first argument. */
final class ForStatement implements Statement {
  private static final int FEW_ROUNDS = 2;

  private final int index;
  private final int end;
  private final int afterBlock;
  private final int number;
  private final CellRef self;
  private final List<@Nullable Expr> arguments;
  private final @Nullable LoopSite runKey;
  private final HotLoop hot;

  ForStatement(Statements cell) {
    index = cell.index;
    end = cell.program.endOfBlock(index);
    afterBlock = cell.afterBlock;
    number = cell.program.loopNumber(index);
    self = cell.self;
    List<Cascade.Section> sections = cell.arguments().sections();
    int split = Math.min(1, sections.size());
    arguments = cell.binder.bindList(new Cascade(sections.subList(0, split)));
    List<@Nullable Expr> keys =
        cell.binder.bindList(new Cascade(sections.subList(split, sections.size())));
    if (arguments.size() > 3 || keys.size() > 1) {
      throw SplException.badArgument("for takes at most three arguments, or a cursor and one key");
    }
    Expr key = keys.isEmpty() ? null : keys.get(0);
    runKey = key == null ? null : new LoopSite(key);
    Expr first = arguments.isEmpty() ? null : arguments.get(0);
    hot =
        new HotLoop(
            cell.program,
            index,
            self,
            first instanceof Comparison || first instanceof Logic ? first : null);
  }

  @Override
  public int run(Activation activation) {
    activation.rounds[number] = 0;
    Expr first = arguments.isEmpty() ? null : arguments.get(0);
    Object value = first == null ? null : first.eval(activation.context);
    int signal =
        repeat(
            first == null
                ? new Counting(1, Long.MAX_VALUE, 1)
                : rounds(first, value, activation.context),
            activation);
    if (signal < 0 && signal != RETURN && value instanceof Cursor cursor) {
      cursor.close();
    }
    return signal >= 0 || (signal == BREAK && activation.target == index) ? afterBlock : signal;
  }

  /** Gives the signal that ended the rounds, if one did. */
  private int repeat(LoopRounds rounds, Activation activation) {
    Register cell = new Register();
    CompiledLoop compiled = null;
    while (true) {
      int signal;
      if (compiled != null && compiled.fits(activation.context)) {
        activation.expectRepeats();
        signal = compiled.run(frame(compiled, activation), rounds);
        if (signal >= 0) {
          return signal;
        }
      } else {
        boolean more = rounds.next(cell);
        self.assign(activation.context, cell.boxed());
        if (!more) {
          return end;
        }
        if (++activation.rounds[number] == FEW_ROUNDS) {
          activation.expectRepeats();
        }
        signal = activation.execute(index + 1, end);
        compiled = hot.afterRound(activation);
      }
      if (signal < 0 && !(signal == NEXT && activation.target == index)) {
        return signal;
      }
      activation.job().checkCancelled();
    }
  }

  private RegisterFrame frame(CompiledLoop compiled, Activation activation) {
    if (activation.frames == null) {
      activation.frames = new HashMap<>(4);
    }
    return activation.frames.computeIfAbsent(
        compiled,
        absent ->
            compiled.frame(
                activation.context,
                at -> activation.program.statement(at).run(activation),
                activation.rounds,
                number));
  }

  private LoopRounds rounds(Expr first, @Nullable Object value, Context context) {
    if (value instanceof Boolean holds) {
      return new While(first, holds, context);
    } else if (value instanceof Number from) {
      return counting(bound(from), context);
    } else if (value instanceof Cursor cursor) {
      return new Fetching(
          cursor.narrowedFor(context),
          argument(1, context, 1),
          runKey == null ? null : runKey.in(context));
    } else if (value instanceof Tabular object) {
      return new Members(object.asTable());
    } else if (value == null || value instanceof Seq) {
      return new Members(value instanceof Seq members ? members.forEffects() : Seq.empty());
    }
    throw SplException.typeMismatch("for cannot loop over " + Values.describe(value));
  }

  private LoopRounds counting(int first, Context context) {
    if (arguments.size() == 1) {
      return new Counting(1, first, 1);
    }
    int last = argument(1, context, 0);
    int step = argument(2, context, first > last ? -1 : 1);
    if (step == 0) {
      throw SplException.badArgument("the step of a for loop cannot be 0");
    }
    return new Counting(first, last, step);
  }

  private static int bound(Number given) {
    int whole = Conversion.toInt(given.longValue());
    if (whole != given.longValue()) {
      throw SplException.badArgument("for counts in ints, and " + given + " is beyond them")
          .hint("Loop over to(a,b), or while a condition holds.");
    }
    return whole;
  }

  private int argument(int position, Context context, int otherwise) {
    Expr argument = position < arguments.size() ? arguments.get(position) : null;
    Object value = argument == null ? otherwise : argument.eval(context);
    if (value instanceof Number given) {
      return bound(given);
    }
    throw SplException.typeMismatch("for needs a number here, not " + Values.describe(value));
  }

  private static final class Counting implements LoopRounds {
    private final long last;
    private final int step;
    private long value;

    Counting(long first, long last, int step) {
      this.value = first - step;
      this.last = last;
      this.step = step;
    }

    @Override
    public boolean next(Register cell) {
      value += step;
      cell.setInteger(value);
      return step > 0 ? value <= last : value >= last;
    }
  }

  /** Reads the length and the member afresh each round. */
  private static final class Members implements LoopRounds {
    private final Seq members;
    private int next;

    Members(Seq members) {
      this.members = members;
    }

    @Override
    public boolean next(Register cell) {
      if (next >= members.size()) {
        cell.load(null);
        return false;
      }
      cell.loadMember(members, next++);
      return true;
    }
  }

  private static final class While implements LoopRounds {
    private final Expr condition;
    private final Context context;
    private @Nullable Boolean initially;

    While(Expr condition, boolean initially, Context context) {
      this.condition = condition;
      this.initially = initially;
      this.context = context;
    }

    @Override
    public boolean next(Register cell) {
      Object value = initially != null ? initially : condition.eval(context);
      initially = null;
      if (!(value instanceof Boolean holds)) {
        throw SplException.typeMismatch("the condition of for became " + Values.describe(value));
      }
      cell.setBoolean(holds);
      return holds;
    }

    @Override
    public boolean runsScript() {
      return true;
    }
  }

  private record Fetching(Cursor cursor, int count, @Nullable MemberExpr key)
      implements LoopRounds {
    @Override
    public boolean next(Register cell) {
      cell.load(key == null ? cursor.fetch(count) : RunEnds.next(cursor, key));
      return !cell.isNull();
    }

    @Override
    public boolean runsScript() {
      return true;
    }
  }
}
