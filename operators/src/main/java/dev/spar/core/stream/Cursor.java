package dev.spar.core.stream;

import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Job;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Retyped;
import dev.spar.core.source.SinglePassSource;
import dev.spar.core.source.Source;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A position in a stream. Until it is first read it is only a plan, to which attached steps are
 * added, so the planner sees the whole chain.
 */
public final class Cursor implements Flow, AutoCloseable {
  private final Context context;

  /** The source with every step ever attached, for {@link #reset}. */
  private Plan whole;

  /** What is left to read, while no read is under way; null once it is closed or being read. */
  private @Nullable Plan unread;

  private @Nullable Reading reading;
  private @Nullable String spentIn;
  private int pathCount = 1;

  /** Why a preview lost members that it had read. Reading on would silently skip them. */
  private @Nullable SplException failedPreview;

  /** The neighbours and positions that its batches are known to come with. */
  private Traits surroundings = Traits.NONE;

  /** What the last search for a run learnt of the members after it. */
  @Nullable RunEnds runs;

  public Cursor(Plan plan, Context context) {
    this.context = context.frozen();
    this.whole = plan;
    this.unread = plan;
  }

  public Cursor(Source source, Location location, Context context) {
    this(new Plan.Scan(source, location), context);
  }

  @Override
  public synchronized Cursor attach(Step step, Location location) {
    for (MemberExpr expression : step.expressions()) {
      expression.loopsOver(this);
    }
    surroundings = Traits.NONE;
    whole = extended(whole, step, location);
    if (unread != null || reading != null) {
      unread = extended(rest(), step, location);
    }
    return this;
  }

  private static Plan extended(Plan plan, Step step, Location location) {
    Step faster = step.onTemporaries();
    return plan.then(faster != step && plan.yieldsTemporaries() ? faster : step, location);
  }

  @Override
  public @Nullable Object consume(Step step, Location location, Context caller) {
    return summary(
        withReaders(spend(location).then(step, location), location, caller), step, caller);
  }

  /** The result of a plan that ends in a step which takes all of a stream. */
  static @Nullable Object summary(Plan plan, Step step, Context caller) {
    Object result = Plans.run(plan, caller);
    boolean none = result == null || (result instanceof Seq rows && rows.isEmpty());
    return none && !step.givesOneValue() ? step.ofEmptyCursor((Seq) result) : result;
  }

  @Override
  public Cursor rearrange(Step step, Location location, Context caller) {
    return begun(withReaders(spend(location).then(step, location), location, caller), caller);
  }

  /** A cursor that has done the work for its first batch. */
  static Cursor begun(Plan plan, Context caller) {
    Cursor result = new Cursor(plan, caller);
    result.peekBatch();
    return result;
  }

  private static Plan withReaders(Plan plan, Location origin, Context caller) {
    return Plans.isWorthPlanning(plan, caller) ? Plans.withReaders(plan, origin, caller) : plan;
  }

  /** Before a script first reads it: leaves out the fields that the script cannot reach. */
  public synchronized Cursor narrowedFor(Context reader) {
    Plan source = unread;
    // Only these steps leave members that the script reaches wherever it reaches the source's.
    while (source instanceof Plan.Apply last
        && (last.step() instanceof Select
            || (last.step() instanceof Project added && added.derives()))) {
      source = last.input();
    }
    if (unread != null && source instanceof Plan.Scan && reader.scope() == context.scope()) {
      unread = withReaders(unread, source.location(), reader);
    }
    return this;
  }

  /**
   * All that is left, for a call that aggregates, sorts or exports it; an error the second time.
   */
  public synchronized Plan spend(Location location) {
    if (spentIn != null) {
      throw new SplException(
              ErrorCode.SPENT_CURSOR, "this cursor was already read to its end in cell " + spentIn)
          .hint(
              "Make a new cursor, call reset(), or take several results from one pass with channels.");
    }
    spentIn = location.cell();
    return take();
  }

  /** All that is left, as the input of another cursor. This one is then at its end. */
  public synchronized Plan take() {
    Plan rest = rest();
    unread = null;
    return rest;
  }

  private Plan rest() {
    checkPreview();
    Reading current = reading;
    reading = null;
    if (current != null) {
      return new Plan.Scan(current, Location.NOWHERE);
    }
    return unread != null ? unread : Plan.of(Seq.empty());
  }

  /** The source with every step ever attached. */
  public synchronized Plan plan() {
    return whole;
  }

  /** Makes it a multi-cursor. That changes nothing but {@link #paths}. */
  public synchronized Cursor withPaths(int count) {
    pathCount = Math.max(1, count);
    return this;
  }

  /** All that is left, as a cursor for each path. This one is then at its end. */
  public synchronized List<Cursor> paths() {
    return Paths.split(take(), pathCount).stream().map(path -> new Cursor(path, context)).toList();
  }

  /** The first member of each path, if it has one and that can be read without moving. */
  public synchronized List<Seq> firstOfEachPath() {
    Cursor copy = copy();
    return copy == null
        ? Collections.nCopies(pathCount, Seq.empty())
        : copy.withPaths(pathCount).paths().stream().map(path -> path.preview(1)).toList();
  }

  /** Makes its batches come with the neighbours and positions that an expression reads. */
  synchronized void surround(Traits needs) {
    Traits wider =
        surroundings.and(
            Traits.of(Traits.Flag.POSITION).and(Traits.reaching(needs.behind(), needs.ahead())));
    if (!wider.equals(surroundings) && (unread != null || reading != null)) {
      unread = rest().then(new Surround(wider), Location.NOWHERE);
      surroundings = wider;
    }
  }

  private synchronized Plan takeAll(Location location) {
    spentIn = spentIn == null ? location.cell() : spentIn;
    return take();
  }

  /** Reads all that is left, holding none of it, and counts it. */
  public long skipAll(Location location, Context caller) {
    return count(takeAll(location), location, caller);
  }

  /** Runs a plan for its effects, and counts its members. */
  public static long count(Plan plan, Location location, Context caller) {
    // A constant for each member shows the planner that no field is needed.
    MemberExpr nothing = MemberExpr.member(caller).with(new Constant(Location.NOWHERE, true));
    Plan rest = plan.then(new Evaluate(nothing), location);
    return Objects.requireNonNull(Plans.restarting(rest, caller, Cursor::drain));
  }

  static long drain(Operator rows, Execution run) {
    long count = 0;
    try (Pull<Batch> batches = run.read(rows)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        count += batch.size();
      }
    }
    return count;
  }

  /** All that is left, or null if nothing is. */
  public @Nullable Seq fetchAll(Location location, Context caller) {
    return rowsOf(takeAll(location), caller);
  }

  /** Likewise as the value of the call at that place, with the fields that the script can reach. */
  public @Nullable Seq fetchReachable(Location call, Context caller) {
    return rowsOf(withReaders(takeAll(call), call, caller), caller);
  }

  private static @Nullable Seq rowsOf(Plan plan, Context caller) {
    return Plans.run(plan, caller) instanceof Seq rows && !rows.isEmpty() ? rows : null;
  }

  /** The next members, fewer at the end; null if there are none. */
  public synchronized @Nullable Seq fetch(int count) {
    return count > 0 ? fetch(Extent.of(count)) : null;
  }

  /** The next members, as far as they extend; null if there are none. */
  public synchronized @Nullable Seq fetch(Extent extent) {
    Reading current = reading();
    if (current == null) {
      return null;
    }
    Collector rows = new Collector(current.run);
    current.advance(extent, rows::add);
    return rows.finish(null);
  }

  /** Passes over the next members, and counts them. */
  public synchronized long skip(Extent extent) {
    Reading current = reading();
    return current == null ? 0 : current.advance(extent, batch -> {});
  }

  /** As many of the next members as come cheaply, at least one; null at the end. */
  public synchronized @Nullable Seq fetchBatch() {
    Batch batch = peekBatch();
    return batch == null ? null : fetch(batch.size());
  }

  /**
   * The batch from which the next members would come, never empty; null at the end. For reading
   * only.
   */
  public synchronized @Nullable Batch peekBatch() {
    Reading current = reading();
    return current == null ? null : current.peek();
  }

  /** If no member is left, an empty sequence that knows their fields where it can; else null. */
  public synchronized @Nullable Seq ifEmpty() {
    Reading current = reading();
    if (current != null && current.peek() != null) {
      return null;
    }
    Seq none = current == null ? null : current.skipped.finish(null);
    return none == null ? Seq.empty() : none;
  }

  /** Another cursor over what is left, or null unless reading that twice changes nothing. */
  public synchronized @Nullable Cursor copy() {
    return unread != null && Plans.mayRestart(unread, 0) ? new Cursor(unread, context) : null;
  }

  /** The next members, fewer at the end, which are still to be fetched afterwards. */
  public synchronized Seq preview(int count) {
    Cursor copy = copy();
    try (copy) {
      Seq first = (copy == null ? this : copy).fetch(count);
      if (first != null && copy == null) {
        unfetch(first);
      }
      return first == null ? Seq.empty() : first;
    } catch (SplException e) {
      failedPreview = copy == null ? e : failedPreview;
      throw e;
    }
  }

  private void checkPreview() {
    if (failedPreview != null) {
      throw failedPreview;
    }
  }

  /** Puts members that were just fetched back in front. */
  public synchronized void unfetch(Seq members) {
    Reading current = reading();
    if (current == null) {
      unread = Plan.of(Seq.table(members.home(), members.column().share()));
    } else {
      current.ready.addFirst(Batch.of(Seq.table(members.home(), members.column().share())));
    }
  }

  private @Nullable Reading reading() {
    checkPreview();
    Plan plan = unread;
    if (plan == null) {
      return reading;
    }
    for (int restarts = 0; ; restarts++) {
      Execution run = new Execution(context.job());
      run.readSparingly();
      if (Plans.mayRestart(plan, restarts)) {
        run.allowGuesses();
      }
      Reading begun =
          new Reading(run, run.read(Plans.open(Plans.optimised(plan, context, false), run)));
      reading = begun;
      unread = null;
      try {
        // Until a row is handed out, a source may still change its mind about types.
        run.verified(begun::peek);
        return begun;
      } catch (Retyped retyped) {
        begun.close();
        if (!Plans.mayRestart(plan, restarts)) {
          throw retyped;
        }
      }
    }
  }

  /** Back to the start, with all its steps. */
  public synchronized void reset() {
    if (!Plans.isRepeatable(whole)) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, "this cursor cannot be reset: its source can be read only once");
    }
    close();
    unread = whole;
    surroundings = Traits.NONE;
    spentIn = null;
    failedPreview = null;
  }

  @Override
  public synchronized void close() {
    if (reading != null) {
      reading.close();
    } else if (unread != null) {
      discard(unread);
    }
    reading = null;
    unread = null;
    runs = null;
  }

  private static void discard(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      scan.source().discard();
    }
    plan.inputs().forEach(Cursor::discard);
  }

  @Override
  public String kind() {
    return "a cursor";
  }

  /** A read that is under way. As a source, it is the rest of that read. */
  private static final class Reading implements SinglePassSource, Job.Reader {
    private final Execution run;
    private final Pull<Batch> batches;
    private final Deque<Batch> ready = new ArrayDeque<>();

    /** The batches without members. */
    private final Collector skipped;

    private @Nullable Seq lastSplit;

    Reading(Execution run, Pull<Batch> batches) {
      this.run = run;
      this.batches = batches;
      skipped = new Collector(run);
      run.job().own(this);
    }

    @Nullable Batch peek() {
      try {
        while (ready.isEmpty()) {
          Batch batch = batches.next();
          if (batch == null) {
            close();
            return null;
          }
          if (batch.size() > 0) {
            ready.add(batch);
          } else {
            skipped.add(batch);
          }
        }
        return ready.peek();
      } finally {
        run.quiesce();
      }
    }

    long advance(Extent extent, Consumer<Batch> taker) {
      long count = 0;
      for (Batch batch; !extent.isComplete() && (batch = peek()) != null; ) {
        int end = extent.endIn(batch);
        ready.poll();
        if (end < batch.to()) {
          if (batch.members() != lastSplit) {
            Materializer.pinShared(batch.members().column(), run);
            lastSplit = batch.members();
          }
          ready.addFirst(batch.range(end, batch.to()));
        }
        if (end > batch.from()) {
          taker.accept(batch.range(batch.from(), end));
          count += end - batch.from();
        }
      }
      return count;
    }

    @Override
    public Operator scan(Execution reader) {
      return Operators.of(
          () -> {
            Batch batch = peek();
            if (batch == null) {
              return null;
            }
            Collector rows = new Collector(run);
            rows.add(ready.remove());
            return Batch.ofNullable(rows.finish(reader));
          },
          this::close);
    }

    @Override
    public void close() {
      ready.clear();
      batches.close();
      run.job().disown(this);
    }

    @Override
    public String describe() {
      return "the rest of a cursor";
    }
  }
}
