package dev.spar.runtime.interpret;

import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.stream.Cursor;
import dev.spar.parser.Cascade;
import dev.spar.parser.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code fork}, with the forks directly below it, whose tasks all run at the same time. */
final class ForkStatement implements Statement {
  private record Task(Statements fork, Activation activation) {}

  private final Program program;
  private final List<Integer> forks = new ArrayList<>();
  private final int afterBlocks;

  ForkStatement(Program program, int first) {
    this.program = program;
    for (int fork = first;
        fork >= 0 && program.cell(fork).kind() == Cell.Kind.FORK;
        fork = Statements.blockBelow(program, fork)) {
      forks.add(fork);
    }
    afterBlocks = program.nextCode(program.endOfBlock(forks.get(forks.size() - 1)));
  }

  @Override
  public int run(Activation activation) {
    List<Task> tasks = new ArrayList<>();
    for (int index : forks) {
      Statements fork = new Statements(program, index, Statements.expanded(activation, index));
      for (Object argument : argumentsOfTasks(fork, activation)) {
        Activation own =
            activation.child(
                activation.cells().clone(), activation.blockCells().clone(), activation);
        fork.self.assign(own.context, argument);
        tasks.add(new Task(fork, own));
      }
    }
    if (tasks.size() > 1) {
      tasks.forEach(task -> task.activation.guardValues());
    }
    @Nullable Object[] results = new Object[tasks.size()];
    activation.job().inParallel(tasks.size(), i -> results[i] = perform(tasks.get(i)));
    Seq filled = Seq.empty();
    for (int i = 0; i < results.length; i++) {
      if (i == 0 || tasks.get(i).fork != tasks.get(i - 1).fork) {
        filled = Seq.empty();
        tasks.get(i).fork.self.assign(activation.context, filled);
      }
      filled.add(results[i]);
    }
    return afterBlocks;
  }

  private @Nullable Object perform(Task task) {
    int start = task.fork.index + 1;
    int end = program.endOfBlock(task.fork.index);
    task.activation.executeBody(start, end);
    List<@Nullable Object> returned = task.activation.returned;
    if (returned != null) {
      return Activation.oneValue(returned);
    }
    int last = program.lastCalculation(start, end);
    CellRef result = last < 0 ? null : task.fork.binding.cell(task.fork.binding.location(), last);
    return result == null ? null : result.eval(task.activation.context);
  }

  /** What the fork's cell holds in each task. */
  private static List<@Nullable Object> argumentsOfTasks(Statements fork, Activation activation) {
    Cascade given = fork.arguments();
    if (given.sections().size() > 1) {
      throw new SplException(
              ErrorCode.UNSUPPORTED, "fork cannot run on other hosts: Spar has no cluster")
          .hint("Leave out the hosts to use this machine's cores.");
    }
    List<@Nullable Object> arguments = Statements.evalAll(fork.binder.bindList(given), activation);
    arguments.replaceAll(value -> value instanceof Cursor cursor ? pathsOf(cursor) : value);
    int count = -1;
    for (Object argument : arguments) {
      if (argument instanceof Seq members) {
        if (members.isEmpty() || (count >= 0 && members.size() != count)) {
          throw SplException.badArgument(
              "the sequences of a fork must be equally long, and not empty");
        }
        count = members.size();
      }
    }
    List<@Nullable Object> ofTasks = new ArrayList<>();
    for (int task = 0; task < Math.max(1, count); task++) {
      List<@Nullable Object> own = new ArrayList<>();
      for (Object argument : arguments) {
        own.add(argument instanceof Seq members ? members.get(task) : argument);
      }
      ofTasks.add(Activation.oneValue(own));
    }
    return ofTasks;
  }

  private static Object pathsOf(Cursor cursor) {
    List<Cursor> paths = cursor.paths();
    return paths.size() == 1 ? paths.get(0) : Seq.copyOf(paths);
  }
}
