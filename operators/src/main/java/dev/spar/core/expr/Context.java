package dev.spar.core.expr;

import dev.spar.core.data.Seq;
import dev.spar.core.job.Job;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression is evaluated: a {@link Scope} and the running loops, innermost first.
 * Entering a loop makes a new context, so nothing is popped and threads can share the outer ones.
 */
public final class Context {
  private static final Seq NO_MEMBERS = Seq.empty();

  final Scope scope;

  /** Null at the root, which is no loop. */
  final @Nullable Context outer;

  final Seq members;
  int index;
  long before;

  /** The records that {@code new} or {@code derive} is making, as a loop in step with this one. */
  @Nullable Context result;

  /** Whether {@code get} counts the records that this loop makes as a level behind it. */
  boolean makesRecords;

  /** Told of each expression that looks at this loop, or through it at an outer one. */
  @Nullable OuterReads watch;

  private int resultShift;
  private @Nullable Object subject;
  private @Nullable Object owner;
  private @Nullable Object running;
  private boolean iterating;
  private @Nullable Map<Expr, RunningState> states;

  public Context(Scope scope) {
    this(scope, null, NO_MEMBERS);
  }

  private Context(Scope scope, @Nullable Context outer, Seq members) {
    this.scope = scope;
    this.outer = outer;
    this.members = members;
    this.owner = outer == null ? null : outer.owner;
  }

  public Scope scope() {
    return scope;
  }

  public Job job() {
    return scope.job();
  }

  /** A new innermost loop, at its first member. */
  public Context enter(Seq receiver) {
    return new Context(scope, this, receiver);
  }

  /** A new innermost loop over one value. */
  public Context on(@Nullable Object value) {
    return enter(Seq.of(value));
  }

  /** Makes a member current; counts from 0. */
  public Context moveTo(int member) {
    index = member;
    if (result != null) {
      result.index = member + resultShift;
    }
    return this;
  }

  /**
   * Makes this loop one batch of a longer one.
   *
   * @param preceding how many members come before this loop's first
   * @param receiver the cursor by which a script names the longer loop, if any
   * @param carried the state of its iterative functions
   */
  public Context continuing(
      long preceding, @Nullable Object receiver, @Nullable Map<Expr, RunningState> carried) {
    before = preceding;
    subject = receiver;
    states = carried;
    return this;
  }

  /** Lets a script name this loop by a sequence, unless it does so by a cursor. */
  public Context standingFor(Seq receiver) {
    subject = subject == null ? receiver : subject;
    return this;
  }

  /** Puts the records under construction in scope: that of member i is at {@code i + shift}. */
  public Context building(Seq records, int shift) {
    result = new Context(scope, outer, records);
    resultShift = shift;
    return this;
  }

  /** Says whether this is the loop of {@code new}, {@code derive} or {@code news}. */
  public Context makingRecords(boolean makes) {
    makesRecords = makes;
    return this;
  }

  /** The run whose temporaries the records made here are (see {@code Store.ownedBy}), or null. */
  public @Nullable Object owner() {
    return owner;
  }

  public Context ownedBy(@Nullable Object run) {
    owner = run;
    return this;
  }

  /** Sets {@code ~~}. */
  public void setRunning(@Nullable Object value) {
    running = value;
    iterating = true;
  }

  public @Nullable Object running() {
    return running;
  }

  boolean isIterating() {
    return iterating;
  }

  /** The state of an iterative function in this loop. */
  public RunningState stateOf(Expr call) {
    if (states == null) {
      states = new HashMap<>(4);
    }
    return states.computeIfAbsent(call, absent -> new RunningState());
  }

  /** The same loops, stopped at their present members: for expressions that a cursor runs later. */
  public Context frozen() {
    if (outer == null) {
      return this;
    }
    Context copy = new Context(scope, outer.frozen(), members).continuing(before, subject, null);
    copy.index = index;
    copy.makesRecords = makesRecords;
    copy.result = result == null ? null : result.frozen();
    copy.watch = watch;
    return copy.ownedBy(null);
  }

  /** The same loop at the same member, with a watch on it. */
  Context watchedBy(OuterReads reads) {
    Context copy = new Context(scope, outer, members).continuing(before, subject, states);
    copy.index = index;
    copy.makesRecords = makesRecords;
    copy.result = result;
    copy.running = running;
    copy.iterating = iterating;
    copy.watch = reads;
    return copy.ownedBy(null);
  }

  void noteRead(Expr reader, int depth) {
    if (watch != null) {
      watch.note(reader, depth);
    }
  }

  /** Notes a read in each loop from this one out to the one that was found, or in all for null. */
  void noteReadUpTo(@Nullable Context found, Expr reader) {
    for (Context loop = this; loop != null; loop = loop == found ? null : loop.outer) {
      loop.noteRead(reader, 0);
    }
  }

  /** The states of its iterative functions as they are now. */
  public Map<Expr, RunningState> copyStates() {
    Map<Expr, RunningState> copy = new HashMap<>(4);
    if (states != null) {
      states.forEach((call, state) -> copy.put(call, state.copy()));
    }
    return copy;
  }

  public void restoreStates(Map<Expr, RunningState> earlier) {
    if (states != null) {
      states.clear();
      states.putAll(earlier);
    }
  }

  public boolean hasOuterLoop() {
    return outer != null && outer.isLoop();
  }

  /** Whether what runs here is likely to run again: in a loop function, a for or a subroutine. */
  public boolean isRepeated() {
    return outer != null || scope.reused() != null || scope.blockCells.length > 0;
  }

  public boolean isLoop() {
    return outer != null;
  }

  public @Nullable Context outer() {
    return outer;
  }

  public Seq members() {
    return members;
  }

  public int index() {
    return index;
  }

  /** The value of {@code #}. */
  public long position() {
    return before + index + 1;
  }

  public @Nullable Context result() {
    return result;
  }

  /** The innermost running loop over a sequence or cursor, or null. */
  public @Nullable Context loopOver(Object receiver) {
    if (!(receiver instanceof Seq) && receiver instanceof Tabular object) {
      return loopOver(object.asTable());
    }
    for (Context loop = this; loop.outer != null; loop = loop.outer) {
      if (loop.members.live() == receiver || loop.subject == receiver) {
        return loop;
      }
    }
    return null;
  }
}
