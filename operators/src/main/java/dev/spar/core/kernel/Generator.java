package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.CompiledLoops;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Index;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Prefix;
import dev.spar.core.expr.Prelude;
import dev.spar.core.expr.Running;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.OpenWindow;
import dev.spar.core.kernel.Level.Place;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Word;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kernel of an expression for the types of one batch. A part that it cannot write is
 * left to the row evaluator, inside the loop, so one unusual function slows only itself.
 */
final class Generator {
  /** The JIT does not compile a method that is much longer than this many nodes make it. */
  private static final int MOST_NODES = 120;

  final Code code;

  /** The loop of the batch for which the code is generated. */
  final Context sample;

  final FieldCode fields;
  final OperatorCode operators;
  private final Invariants invariants;
  private final CallCode calls;
  final StateCode state;
  private final GroupCode groups;
  private final MemoCode memos;
  private final BranchCode branches;
  private final List<String> slowParts = new ArrayList<>();

  /** For each value that is read from a column made before the loop, that column's variable. */
  private final IdentityHashMap<Val, String> readInBulk = new IdentityHashMap<>();

  private int nodes;

  private final CompiledLoops.Request request;

  Generator(
      CompiledLoops.Request request,
      Set<String> assigned,
      Map<Object, Carried.Form> forms,
      boolean scalesDecimals) {
    this.request = request;
    code = new Code(scalesDecimals);
    fields = new FieldCode(this);
    operators = new OperatorCode(code);
    invariants = new Invariants(this);
    calls = new CallCode(this);
    groups = new GroupCode(this);
    memos = new MemoCode(this);
    branches = new BranchCode(this);
    sample = request.loop().moveTo(request.from());
    state = new StateCode(this, forms, assigned, request.recurring());
  }

  List<String> slowParts() {
    return List.copyOf(slowParts);
  }

  @Nullable Lists lists() {
    return request.lists();
  }

  Invariants invariants() {
    return invariants;
  }

  /** The body of {@link Kernel#run}, or null if it would be no faster than the row evaluator. */
  @Nullable String kernel(Expr whole) {
    Expr expr = whole instanceof Prelude prelude ? prelude.body() : whole;
    CompiledLoops.Mode mode = request.mode();
    Lists lists = request.lists();
    try {
      code.line("int n = 0;");
      StringBuilder allocation = code.hole();
      code.line("for (int i = from; i < to; i++) {");
      Level level = ownLoop(whole.traits());
      if (whole instanceof Prelude prelude) {
        for (Expr assignment : prelude.assignments()) {
          value(assignment, level);
        }
      }
      if (lists != null) {
        level = loopOverItems(lists, level);
      } else if (request.readsAll()) {
        state.name(whole, level);
      }
      String size = lists == null ? "to - from" : "lists.items().size()";
      String result =
          mode == CompiledLoops.Mode.MATCHES || request.recurring() != null
              ? null
              : TextCode.joined(expr, this, level, size, allocation);
      if (result == null) {
        Val value = columnar(expr, level, mode == CompiledLoops.Mode.MATCHES, false);
        state.finishMember(value);
        String column = readInBulk.get(value);
        if (column != null
            && mode != CompiledLoops.Mode.MATCHES
            && request.recurring() == null
            && lists == null
            && !whole.traits().isSequential()) { // The loop would only copy it.
          code.prologue().append("if (to > from) return " + column + ".share();\n");
        }
        result =
            mode == CompiledLoops.Mode.MATCHES
                ? Outputs.matches(value, code, allocation)
                : Outputs.values(value, size, code, allocation);
      }
      code.line((lists == null ? "}" : "}}") + code.epilogue() + " return " + result + ";");
      return code.toString();
    } catch (Unsupported e) {
      slowParts.add(expr + " " + e.getMessage());
    } catch (SplException e) {
      slowParts.add(expr + " has a constant part that fails");
    }
    return null;
  }

  private Level ownLoop(Traits traits) {
    Input members =
        new Input(code.hoist("Column", "loop.members().column()"), sample.members().column());
    String size = code.hoist("int", members.variable() + ".size()");
    if (request.readsAll()
        && Guards.isScattered(members.sample())
        && Math.max(traits.behind(), traits.ahead()) < Traits.UNBOUNDED
        && !traits.has(Traits.Flag.OUTER_LOOP)) {
      code.guard("check(limit >= to - from)");
      String records = "((CodedColumn) " + members.variable() + ")";
      members =
          members.gathering(
              new Input.Gather(
                  (traits.isSequential()
                          ? "new ParallelGather(" + records + ", loop.job())"
                          : records)
                      + ".lookUp",
                  code.hoist("int", "Math.max(0, from - " + traits.behind() + ")"),
                  code.hoist(
                      "int", "(int) Math.min((long) " + size + ", to + " + traits.ahead() + "L)")));
    }
    String before = code.hoist("long", "loop.position() - loop.index()");
    Place place = new Place(members, "i", "0", size, "(" + before + " + i)");
    Context building = sample.result();
    code.guard("check(loop.result() " + (building == null ? "==" : "!=") + " null)");
    Level result = null;
    if (building != null) {
      Input records =
          new Input(
              code.hoist("Column", "loop.result().members().column()"),
              building.members().column());
      String shift = code.hoist("int", "loop.result().index() - loop.index()");
      String index = "(i + " + shift + ")";
      Place made =
          new Place(
              records,
              index,
              "0",
              code.hoist("int", records.variable() + ".size()"),
              place.position());
      result = new Level(records.read(index, Val.NEVER, code), made, null);
    }
    return new Level(members.read("i", Val.NEVER, code), place, result);
  }

  private Level loopOverItems(Lists lists, Level outer) {
    Input items =
        new Input(code.hoist("Column", "lists.items()"), lists.items())
            .gathering(new Input.Gather("lists.field", "0", "lists.items().size()"));
    String offsets = code.hoist("int[]", "lists.offsets()");
    String first = code.let("int", offsets + "[i - from]");
    String end = code.let("int", offsets + "[i - from + 1]");
    StringBuilder entry = code.hole();
    code.line("for (int j = " + first + "; j < " + end + "; j++) {");
    return new Level(
        items.read("j", Val.NEVER, code),
        new Place(items, "j", first, end, "(j - " + first + " + 1)"),
        null,
        outer,
        entry);
  }

  /** Emits an expression whose value may be kept. */
  Val value(Expr expr, Level level) {
    return emit(expr, level, false, false);
  }

  /**
   * Emits an expression whose value is only looked at, so that one object may serve every member.
   */
  Val operand(Expr expr, Level level) {
    return emit(expr, level, true, false);
  }

  /** Emits operands on trial, uncounted. Null if any needs the row evaluator. */
  @Nullable List<Val> attemptAll(List<Expr> operands, Level level) {
    int nodesBefore = nodes;
    int slowBefore = slowParts.size();
    try {
      List<Val> values = operands.stream().map(each -> columnar(each, level, true, false)).toList();
      return slowParts.size() == slowBefore ? values : null;
    } catch (Unsupported e) {
      return null;
    } finally {
      nodes = nodesBefore;
      slowParts.subList(slowBefore, slowParts.size()).clear();
    }
  }

  /** Emits an expression that may be a {@link View}. */
  Val receiver(Expr expr, Level level) {
    return emit(expr, level, false, true);
  }

  private Val emit(Expr expr, Level level, boolean onlyRead, boolean mayBeView) {
    try {
      return columnar(expr, level, onlyRead, mayBeView);
    } catch (Unsupported e) {
      if (level.outer() != null || state.isNeededBy(expr)) {
        throw e;
      }
      slowParts.add(expr + " " + e.getMessage());
      return new Boxed(
          Type.OTHER,
          code.let("Object", code.constant(expr, Expr.class) + ".eval(loop.moveTo(i))"));
    }
  }

  /** Emits it without the row evaluator at its root, or else emits nothing and fails. */
  private Val columnar(Expr expr, Level level, boolean onlyRead, boolean mayBeView) {
    Code.Mark start = code.mark();
    int slowBefore = slowParts.size();
    try {
      Val value = attempt(expr, level, onlyRead);
      if (value instanceof View && !mayBeView) {
        throw new Unsupported("makes a sequence for each member");
      }
      return value;
    } catch (Unsupported e) {
      code.undoTo(start);
      slowParts.subList(slowBefore, slowParts.size()).clear();
      Val segmented =
          beforeLoop(
              expr,
              level,
              () ->
                  CorrelatedCall.before(
                      SegmentedCall.of(expr, sample),
                      expr,
                      part -> invariants.isSameForAll(part, level)));
      if (segmented == null) {
        throw e;
      }
      return segmented;
    }
  }

  /** The value of a call that is made for all members at once; null if it cannot be. */
  private @Nullable Val beforeLoop(Expr expr, Level level, Supplier<@Nullable ColumnCall> finder) {
    ColumnCall call = level.outer() != null || state.isNeededBy(expr) ? null : finder.get();
    Column values = call == null ? null : call.sample(sample, request.from(), request.to());
    if (call == null || values == null) {
      return null;
    }
    String computed =
        code.hoist("Column", code.constant(call, ColumnCall.class) + ".values(loop, from, to)");
    Val value =
        new Input(computed, values).gathering("0", "to - from").read("(i - from)", Val.NEVER, code);
    if (value instanceof Word || value instanceof Val.Coded) {
      readInBulk.put(value, computed);
    }
    return value;
  }

  /** Likewise, unless the loop may stop before it has read all the members. */
  private @Nullable Val inBulk(Expr call, Level level, Supplier<@Nullable ColumnCall> finder) {
    return request.readsAll() ? beforeLoop(call, level, finder) : null;
  }

  private Val attempt(Expr expr, Level level, boolean onlyRead) {
    if (expr instanceof Constant constant) {
      return invariants.literal(constant.value());
    }
    Val hoisted = invariants.hoisted(expr, level, onlyRead);
    if (hoisted != null) {
      return hoisted;
    }
    if (++nodes > MOST_NODES) {
      throw new Unsupported("is too long");
    }
    Val remembered = memos.emit(expr, level);
    return remembered != null ? remembered : node(expr, level);
  }

  Val node(Expr expr, Level level) {
    if (state.isAssigned(expr)) {
      if (!(expr instanceof Hideable call)) {
        return state.read(expr, level);
      } else if (call.isBuiltIn() || !state.isNamed(call)) {
        throw new Unsupported("takes a member of a variable that it assigns");
      }
      return groups.index(call.member(), level);
    } else if (expr instanceof Assignment assignment) {
      return state.assign(assignment, level);
    } else if (expr instanceof Comma) {
      return expr.operands().stream()
          .map(part -> value(part, level))
          .toList()
          .get(expr.operands().size() - 1);
    } else if (expr instanceof Name name) {
      return fields.name(name, level);
    } else if (expr instanceof Current current) {
      return fields.current(current, level);
    } else if (expr instanceof Dot dot) {
      return fields.dot(dot, level);
    } else if (expr instanceof Neighbour neighbour) {
      return fields.neighbour(neighbour, level);
    } else if (expr instanceof Operation operation) {
      return operators.operation(
          operation.kind(), value(operation.left(), level), value(operation.right(), level));
    } else if (expr instanceof Comparison comparison) {
      return operators.comparisonReadingText(
          comparison.kind(), operand(comparison.left(), level), operand(comparison.right(), level));
    } else if (expr instanceof Prefix prefix) {
      return operators.prefix(prefix.kind(), operand(prefix.operand(), level));
    } else if (expr instanceof Logic logic) {
      return branches.logic(logic, level);
    } else if (expr instanceof Choice choice) {
      return branches.choice(choice, level);
    } else if (expr instanceof Coalesce coalesce) {
      return branches.coalesce(coalesce, level);
    } else if (expr instanceof Iterative iterative) {
      return state.iterative(iterative, level);
    } else if (expr instanceof Running) {
      return state.running();
    } else if (expr instanceof SequenceOf) {
      StringJoiner members = new StringJoiner(", ", "Seq.of(new Object[] {", "})");
      expr.operands().forEach(member -> members.add(value(member, level).boxed()));
      return new Boxed(Type.SEQUENCE, code.let("Object", members.toString()), Val.NEVER);
    }
    return call(expr, level);
  }

  private Val call(Expr expr, Level level) {
    if (expr instanceof Hideable hideable) {
      return node(meaning(hideable), level);
    }
    OpenWindow window =
        expr instanceof FunctionCall call
            ? call.openWindow()
            : expr instanceof MemberCall call ? call.openWindow(sample) : null;
    if (window != null && window.isPromising(sample)) {
      Val totals =
          isLongLoop(level)
              ? inBulk(expr, level, () -> (loop, from, to) -> window.values(expr, loop, from, to))
              : null;
      if (totals != null) {
        return totals;
      }
      leaveLongLoops(level);
    }
    if (expr instanceof FunctionCall call) {
      Val inBulk =
          inBulk(
              call,
              level,
              () -> WholeColumnCall.of(call, part -> invariants.isInvariant(part, level)));
      Val spelledOut =
          inBulk != null ? inBulk : groups.aggregates.aggregating(call.invocation(), level);
      return spelledOut != null ? spelledOut : calls.invoke(call.invocation(), level);
    } else if (expr instanceof Index index) {
      return groups.index(index, level);
    } else if (expr instanceof MemberCall call) {
      Val isMember = calls.membership(call, level);
      if (isMember != null) {
        return isMember;
      }
      Val inBulk =
          inBulk(
              call,
              level,
              () -> WholeColumnCall.of(call, part -> invariants.isInvariant(part, level)));
      if (inBulk == null) {
        inBulk =
            inBulk(
                call,
                level,
                () -> CorrelatedCall.of(call, part -> invariants.isSameForAll(part, level)));
      }
      if (inBulk != null) {
        return inBulk;
      }
      Val receiver = emit(call.receiver(), level, CallCode.givesScalar(call), true);
      CorrelatedCall.refuseOnOuterGroup(call, receiver);
      Val spelledOut = groups.call(call, receiver, level);
      return spelledOut != null
          ? spelledOut
          : calls.memberCall(call, groups.readable(call, receiver, level), level);
    }
    throw new Unsupported("has no columnar form");
  }

  /**
   * A kernel would go through an open window anew for each member, where the row evaluator has
   * running totals.
   */
  private void leaveLongLoops(Level level) {
    Place place = level.requirePlace();
    String isShort =
        "(" + place.end() + " - " + place.first() + " <= " + 2 * Thresholds.OPEN_WINDOW_ROWS + ")";
    if (level.outer() != null) {
      code.line("Primitives.check" + isShort + ";");
    } else if (isLongLoop(level)) {
      throw new Unsupported("is looked up in running totals");
    } else {
      code.guard("check" + isShort);
    }
  }

  private boolean isLongLoop(Level level) {
    return level.outer() == null && sample.members().size() > 2 * Thresholds.OPEN_WINDOW_ROWS;
  }

  Expr meaning(Hideable call) {
    if (call.isBuiltIn()) {
      Expr meaning = call.meaning(sample);
      code.guard(
          "check("
              + code.constant(call, Hideable.class)
              + ".meaning(loop) == "
              + code.constant(meaning, Expr.class)
              + ")");
      return meaning;
    }
    Expr fieldMember = guardVariable(call.variable()) ? null : call.asFieldMember();
    return fieldMember != null ? fieldMember : call.meaning(sample);
  }

  /** Whether the variable exists, which the kernel then checks that it still does, or does not. */
  boolean guardVariable(Variable variable) {
    boolean exists = variable.exists(sample.scope());
    code.guard("variable(" + code.constant(variable, Variable.class) + ", loop, " + exists + ")");
    return exists;
  }
}
