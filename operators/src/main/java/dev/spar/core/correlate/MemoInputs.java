package dev.spar.core.correlate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.OuterReads;
import dev.spar.core.expr.RecordOf;
import dev.spar.core.expr.Running;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.expr.Variable;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.Invocation;
import dev.spar.core.search.DataVersion;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the value of a pure expression depends on: the cells and variables that it mentions, and
 * what it has been seen to read of the loops around it. Which names mean an outer member's field
 * cannot be told from the text, so those are learnt from {@link OuterReads}. Immutable.
 */
final class MemoInputs {
  private static final Seq NO_FIELDS = Seq.of(0);

  /** Stands in a key for a sequence that a path reached after so many fields. */
  private record SequenceAt(int step) {}

  /**
   * One value that comes from outside. It is taken as far as fields and functions of it alone go,
   * so that all the records or dates that give one {@code month(r.day)} share a result.
   *
   * @param depth the loops that lie between the expression's own place and the source
   * @param function the largest part around the path whose other operands are constants
   * @param onlyReceives whether nothing but a call or a field follows the path
   */
  private record Input(
      Expr source,
      int depth,
      boolean isVariable,
      List<Dot> path,
      @Nullable Expr function,
      boolean onlyReceives) {}

  /** The values of the inputs at one call. */
  static final class Key {
    /** They are compared by type too, since 1 and 1.0 may give different results. */
    final List<@Nullable Object> values;

    /** The sequences among them, and the stores of the records. */
    final List<Object> objects = new ArrayList<>(2);

    private long passedOn;

    private Key(int size) {
      values = new ArrayList<>(size);
    }
  }

  private final Expr whole;
  private final Map<Expr, Expr> parents;
  private final Set<OuterReads.Read> reads;
  private final List<Input> inputs;
  private final boolean readsFieldsOfGroups;

  private MemoInputs(
      Expr whole,
      Map<Expr, Expr> parents,
      Set<OuterReads.Read> reads,
      List<Input> inputs,
      boolean readsFieldsOfGroups) {
    this.whole = whole;
    this.parents = parents;
    this.reads = reads;
    this.inputs = inputs;
    this.readsFieldsOfGroups = readsFieldsOfGroups;
  }

  /** Those that the text shows. */
  static MemoInputs of(Expr whole) {
    Map<Expr, Expr> parents = new HashMap<>();
    List<Expr> sources = new ArrayList<>();
    collect(whole, parents, sources);
    List<Input> inputs = new ArrayList<>();
    for (Expr source : sources) {
      add(inputs, input(source, 0, source instanceof Name, parents));
    }
    return new MemoInputs(whole, parents, Set.of(), inputs, false);
  }

  private static void collect(Expr expr, Map<Expr, Expr> parents, List<Expr> sources) {
    List<Expr> parts = new ArrayList<>(expr.operands());
    parts.addAll(expr.loopOperands());
    if (expr instanceof Hideable call) {
      parts.add(call.member().target());
    }
    boolean readsNothing =
        expr instanceof Constant
            || expr instanceof Current
            || expr instanceof Running
            || expr instanceof SequenceOf
            || expr instanceof RecordOf;
    if (parts.isEmpty() && !readsNothing) {
      sources.add(expr);
    }
    for (Expr part : parts) {
      parents.put(part, expr);
      collect(part, parents, sources);
    }
  }

  private static Input input(Expr source, int depth, boolean isVariable, Map<Expr, Expr> parents) {
    List<Dot> path = new ArrayList<>();
    Expr end = parents.get(source) instanceof Hideable get && get.call() == source ? get : source;
    while (parents.get(end) instanceof Dot dot) {
      path.add(dot);
      end = dot;
    }
    Expr parent = parents.get(end);
    Expr function = end;
    for (Expr next = parent;
        next != null && isFunctionOf(next, function);
        next = parents.get(next)) {
      function = next;
    }
    return new Input(
        source,
        depth,
        isVariable,
        path,
        function == end ? null : function,
        parent != null && RecordUse.receiverOf(parent) == end);
  }

  private static boolean isFunctionOf(Expr expr, Expr operand) {
    boolean givesScalar =
        expr instanceof FunctionCall call
            ? call.loopOperands().isEmpty() && givesScalar(call.invocation())
            : expr instanceof Hideable hideable
                ? hideable.call() == operand
                : expr instanceof Operation operation && operation.kind().onNumbers() != null;
    return givesScalar
        && expr.operands().stream()
            .allMatch(other -> other == operand || other instanceof Constant);
  }

  private static boolean givesScalar(Invocation form) {
    Class<?> result = form.method().getReturnType();
    return result.isPrimitive()
        || result == String.class
        || Number.class.isAssignableFrom(result)
        || Temporal.class.isAssignableFrom(result);
  }

  private static void add(List<Input> inputs, Input input) {
    if (inputs.stream().noneMatch(known -> isSame(known, input))) {
      inputs.add(input);
    }
  }

  private static boolean isSame(Input one, Input other) {
    return one.isVariable
        && other.isVariable
        && ((Name) one.source).variable() == ((Name) other.source).variable()
        && one.onlyReceives == other.onlyReceives
        && Stream.of(one, other).allMatch(each -> each.path.isEmpty() && each.function == null);
  }

  /** Whether an evaluation read nothing else of the loops around it. */
  boolean include(OuterReads watch) {
    return reads.containsAll(watch.reads());
  }

  /** These and what an evaluation read; null if that was more than values, such as neighbours. */
  @Nullable MemoInputs with(OuterReads watch) {
    Set<OuterReads.Read> all = new HashSet<>(reads);
    List<Input> more = new ArrayList<>(inputs);
    boolean ofGroups = readsFieldsOfGroups;
    for (OuterReads.Read read : watch.reads()) {
      Expr node = read.node();
      if (!all.add(read)) {
        continue;
      }
      Expr parent = parents.get(node);
      if (parent == null || (parent instanceof Neighbour neighbour && neighbour.target() == node)) {
        return null;
      }
      Expr receiver =
          node instanceof Current current ? current.receiver() : RecordUse.receiverOf(node);
      int depth = read.depth();
      if (receiver != null) {
        Expr root = receiver;
        while (root instanceof Dot dot) {
          root = dot.receiver();
        }
        root = root instanceof Hideable get && get.call() instanceof Current ? get.call() : root;
        if (!(root instanceof LoopValue || root instanceof CellRef)) {
          return null;
        }
        depth = depthOf(root, watch);
        ofGroups |= depth < 0 || root != receiver || !isCellOrVariable(root, watch.context());
      } else if (node instanceof Current current
          && current.level() != null
          && !(current.level() instanceof Constant)) {
        return null;
      }
      if (depth >= 0) {
        more.add(input(node, depth, false, parents));
      }
    }
    return new MemoInputs(whole, parents, all, more, ofGroups);
  }

  /** How deep the start of a path lies, if it comes from outside; else -1. */
  private static int depthOf(Expr root, OuterReads watch) {
    if (isCellOrVariable(root, watch.context())) {
      return 0;
    }
    return watch.reads().stream()
        .filter(read -> read.node() == root)
        .mapToInt(OuterReads.Read::depth)
        .findFirst()
        .orElse(-1);
  }

  private static boolean isCellOrVariable(Expr expr, Context context) {
    return expr instanceof CellRef
        || (expr instanceof Name name && name.variable().exists(context.scope()));
  }

  /** Whether {@code x.F} was used on a sequence that a field or member holds. */
  boolean readsFieldsOfGroups() {
    return readsFieldsOfGroups;
  }

  /** Null if an input is an object that can change unseen, such as a cursor. It may fail. */
  @Nullable Key at(Context context) {
    Key key = new Key(inputs.size());
    for (int i = 0; i < inputs.size(); i++) {
      if (!addValue(inputs.get(i), context, key)) {
        return null;
      }
    }
    return key;
  }

  private static boolean addValue(Input input, Context context, Key key) {
    Context place = context;
    for (int level = 0; level < input.depth; level++) {
      place = place.enter(NO_FIELDS);
    }
    Object value =
        input.isVariable
            ? ((Name) input.source).variable().find(context.scope())
            : input.source.eval(place);
    if (value == Variable.ABSENT) {
      key.values.add(value);
      return true;
    }
    int step = 0;
    while (step < input.path.size() && (value == null || value instanceof Rec)) {
      value = input.path.get(step++).readFrom(value, place);
    }
    if (value instanceof Seq || value instanceof Rec) {
      boolean receives = input.onlyReceives || step < input.path.size();
      key.passedOn |= receives ? 0 : 1L << Math.min(key.objects.size(), Long.SIZE - 1);
      key.objects.add(value instanceof Rec record ? record.store() : Seq.liveOf(value));
      key.values.add(value instanceof Rec ? value : new SequenceAt(step));
      return true;
    } else if (!Type.of(value).isScalar() || step < input.path.size()) {
      return false;
    }
    value = input.function == null ? value : input.function.eval(place);
    key.values.add(value);
    return Type.of(value).isScalar();
  }

  /** The present state of all that the expression can read of a key's objects. */
  DataVersion versionOf(Key key, boolean readsNamedFields) {
    DataVersion version = new DataVersion(whole.traits().names());
    for (int i = 0; i < key.objects.size(); i++) {
      Object object = key.objects.get(i);
      boolean passedOn = (key.passedOn & 1L << Math.min(i, Long.SIZE - 1)) != 0;
      version.add(
          passedOn && object instanceof Seq ? Column.of(object) : object,
          passedOn || !readsNamedFields);
    }
    return version;
  }
}
