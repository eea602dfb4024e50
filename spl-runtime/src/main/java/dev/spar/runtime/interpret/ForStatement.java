package dev.spar.runtime.interpret;

import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Tabular;
import dev.spar.core.function.Conversion;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.stream.Cursor;
import dev.spar.core.stream.Runs;
import dev.spar.core.value.Values;
import dev.spar.parser.Cascade;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code for}, whose form depends on the run-time type of its first argument. */
final class ForStatement implements Statement {
  /** What {@link #round} gives when the loop is to go on. */
  private static final int AGAIN = Integer.MAX_VALUE;

  private final int index;
  private final int end;
  private final int afterBlock;
  private final int number;
  private final CellRef self;
  private final List<@Nullable Expr> arguments;
  private final @Nullable LoopSite runKey;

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
  }

  @Override
  public int run(Activation activation) {
    activation.rounds[number] = 0;
    Expr first = arguments.isEmpty() ? null : arguments.get(0);
    if (first == null) {
      return count(activation, 1, Long.MAX_VALUE, 1);
    }
    Object value = first.eval(activation.context);
    if (value instanceof Boolean holds) {
      return whileTrue(activation, first, holds);
    } else if (value instanceof Number from) {
      return overNumbers(activation, Conversion.toInt(from.longValue()));
    } else if (value instanceof Seq || value instanceof Tabular) {
      return overMembers(
          activation, value instanceof Tabular object ? object.asTable() : (Seq) value);
    } else if (value instanceof Cursor cursor) {
      return overCursor(activation, cursor);
    } else if (value == null) {
      return finish(activation, null);
    }
    throw SplException.typeMismatch("for cannot loop over " + Values.describe(value));
  }

  private int overNumbers(Activation activation, int first) {
    if (arguments.size() == 1) {
      return count(activation, 1, first, 1);
    }
    int last = argument(1, activation.context, 0);
    int step = argument(2, activation.context, first > last ? -1 : 1);
    if (step == 0) {
      throw SplException.badArgument("the step of a for loop cannot be 0");
    }
    return count(activation, first, last, step);
  }

  private int argument(int position, Context context, int otherwise) {
    Expr argument = position < arguments.size() ? arguments.get(position) : null;
    Object value = argument == null ? otherwise : argument.eval(context);
    if (value instanceof Number given) {
      return Conversion.toInt(given.longValue());
    }
    throw SplException.typeMismatch("for needs a number here, not " + Values.describe(value));
  }

  private int count(Activation activation, long first, long last, int step) {
    long value = first;
    for (; step > 0 ? value <= last : value >= last; value += step) {
      int outcome = round(activation, Values.narrow(value));
      if (outcome != AGAIN) {
        return outcome;
      }
    }
    return finish(activation, Values.narrow(value));
  }

  private int whileTrue(Activation activation, Expr condition, boolean initially) {
    for (boolean holds = initially; holds; ) {
      int outcome = round(activation, true);
      if (outcome != AGAIN) {
        return outcome;
      }
      Object value = condition.eval(activation.context);
      if (!(value instanceof Boolean truth)) {
        throw SplException.typeMismatch("the condition of for became " + Values.describe(value));
      }
      holds = truth;
    }
    return finish(activation, false);
  }

  private int overMembers(Activation activation, Seq members) {
    for (int i = 0; i < members.size(); i++) {
      int outcome = round(activation, members.get(i));
      if (outcome != AGAIN) {
        return outcome;
      }
    }
    return finish(activation, null);
  }

  private int overCursor(Activation activation, Cursor cursor) {
    int count = argument(1, activation.context, 1);
    MemberExpr key = runKey == null ? null : runKey.in(activation.context);
    while (true) {
      Seq batch = key == null ? cursor.fetch(count) : Runs.next(cursor, key);
      if (batch == null) {
        return finish(activation, null);
      }
      int outcome = round(activation, batch);
      if (outcome != AGAIN) {
        if (outcome != RETURN) {
          cursor.close();
        }
        return outcome;
      }
    }
  }

  /** Runs the body once; gives {@link #AGAIN}, or what the statement is to return. */
  private int round(Activation activation, @Nullable Object value) {
    activation.job().checkCancelled();
    self.assign(activation.context, value);
    activation.rounds[number]++;
    int signal = activation.execute(index + 1, end);
    if (signal >= 0) {
      return AGAIN;
    }
    if ((signal == NEXT || signal == BREAK) && activation.target == index) {
      return signal == NEXT ? AGAIN : afterBlock;
    }
    return signal;
  }

  private int finish(Activation activation, @Nullable Object value) {
    self.assign(activation.context, value);
    return afterBlock;
  }
}
