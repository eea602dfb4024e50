package dev.spar.core.stream;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Coroutine;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.SinglePassSource;
import dev.spar.core.source.Sink;
import dev.spar.core.step.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A chain of steps into which members are pushed. The steps are the ordinary operators, which pull,
 * so they run as a coroutine that waits whenever it asks for a batch.
 */
public final class Channel implements Flow, Outlet {
  private final Context context;
  private final Coroutine reader;
  private final Feed feed = new Feed();

  /** The channels that push into this one, which may hold back a last group. */
  private final List<Channel> feeders = new ArrayList<>();

  private Plan plan = new Plan.Scan(feed, Location.NOWHERE);
  private @Nullable Function<Plan, @Nullable Object> collector;

  /** The step that makes its result, if one does. */
  private @Nullable Step last;

  private @Nullable Object result;
  private @Nullable SplException failure;
  private boolean begun;

  public Channel(Context context) {
    this.context = context.frozen();
    reader = new Coroutine(context.job(), this::read);
  }

  /** A new channel that sees the members at the present end of a cursor or channel. */
  public static Channel tapping(Flow source, Location location, Context context) {
    Channel channel = new Channel(context);
    source.attach(Tap.all(List.of(channel)), location);
    return channel;
  }

  /** A channel that writes what it is given, and commits when its result is asked for. */
  static Channel into(Sink sink, Context context) {
    return new Channel(context).writeAll(sink);
  }

  /** Makes it write its members. */
  public Channel writeAll(Sink sink) {
    return collect(
        rows -> {
          Plans.write(rows, sink, context);
          return null;
        });
  }

  @Override
  public synchronized Channel attach(Step step, Location location) {
    requireUnfed();
    if (step instanceof Tap tap) {
      for (Outlet outlet : tap.outlets()) {
        if (outlet instanceof Channel channel) {
          if (isFedBy(channel)) {
            throw SplException.badArgument("a channel cannot be fed by itself");
          }
          channel.feeders.add(this);
        }
      }
    }
    step.expressions().forEach(expression -> expression.loopsOver(this));
    plan = plan.then(step, location);
    return this;
  }

  private boolean isFedBy(Channel other) {
    return this == other || feeders.stream().anyMatch(feeder -> feeder.isFedBy(other));
  }

  @Override
  public Channel consume(Step step, Location location, Context caller) {
    collect(rows -> Cursor.summary(rows.then(step, location), step, context));
    last = step;
    return this;
  }

  @Override
  public Channel rearrange(Step step, Location location, Context caller) {
    return collect(rows -> Cursor.begun(rows.then(step, location), context));
  }

  /** Its steps in order, if the last of them makes its result; else none. */
  public synchronized List<Step> stepsToResult() {
    Deque<Step> steps = new ArrayDeque<>();
    if (last != null) {
      for (Plan node = plan; node instanceof Plan.Apply apply; node = apply.input()) {
        steps.addFirst(apply.step());
      }
      steps.add(last);
    }
    return List.copyOf(steps);
  }

  /** Makes its result the members themselves. */
  public Channel fetchAll(Location location) {
    return collect(rows -> new Cursor(rows, context).fetchAll(location, context));
  }

  private synchronized Channel collect(Function<Plan, @Nullable Object> how) {
    requireUnfed();
    if (collector != null) {
      throw SplException.badArgument("this channel already collects a result")
          .hint("Use another channel for each result.");
    }
    collector = how;
    return this;
  }

  private void requireUnfed() {
    if (begun) {
      throw SplException.badArgument("this channel has already been given members")
          .hint("Attach all its operations before reading the cursor.");
    }
  }

  private void read() {
    if (collector == null) {
      Plans.restarting(plan, context, Cursor::drain);
    } else {
      result = collector.apply(plan);
    }
  }

  /** Takes members through its steps. Temporary records of {@code source} are copied. */
  synchronized void push(Seq members, Execution source) {
    if (feed.ended) {
      throw SplException.badArgument("a channel was given members after its result was taken")
          .hint("Read the cursor to its end before calling result().");
    }
    if (!plan.isPure()) {
      source.quiesce();
    }
    feed.members = members;
    feed.source = source;
    resume();
    feed.members = null;
  }

  /** Ends its feed, and gives what it has collected. */
  public @Nullable Object result() {
    feeders.forEach(Channel::result);
    synchronized (this) {
      feed.ended = true;
      resume();
      return result;
    }
  }

  private void resume() {
    begun = true;
    if (failure != null) {
      throw failure;
    }
    try {
      reader.resume();
    } catch (SplException e) {
      failure = e;
      throw e;
    }
  }

  /** Gives up, collecting and writing nothing. */
  void abandon() {
    reader.close();
  }

  @Override
  public Channel open() {
    return this;
  }

  @Override
  public String kind() {
    return "a channel";
  }

  /** What has been pushed, as the source of the channel's plan. */
  private final class Feed implements SinglePassSource {
    @Nullable Seq members;
    @Nullable Execution source;
    boolean ended;

    @Override
    public Operator scan(Execution run) {
      run.readInTurn();
      return Operators.of(() -> next(run), () -> {});
    }

    private @Nullable Batch next(Execution run) {
      while (members == null && !ended) {
        reader.suspend();
      }
      Seq given = members;
      members = null;
      if (given == null) {
        return null;
      }
      Column own =
          Materializer.copy(List.of(given.column().share()), Objects.requireNonNull(source), run);
      return Batch.of(
          Seq.table(given.isTable() && own.store() != null ? own.store() : given.home(), own));
    }

    @Override
    public String describe() {
      return "a channel";
    }
  }
}
