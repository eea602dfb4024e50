package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.RunningState;
import dev.spar.core.expr.Traits;
import dev.spar.core.kernel.Carried.Form;
import dev.spar.core.kernel.Val.Word;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Emits what one member leaves for the next: the state of {@code cum} and its kin, variables and
 * cells that are assigned, and the previous value of a field that is being computed. All of it is
 * written back only after the loop, so a kernel that fails has changed nothing.
 */
final class StateCode {
  /** {@code present} tells whether the variable exists yet. */
  private record Place(Carried value, String present, String written) {}

  private final Generator generator;
  private final Code code;
  private final Map<Object, Form> forms;
  private final Set<String> assigned;
  private final @Nullable String recurring;
  private final Map<String, Place> places = new HashMap<>();

  /** The values of the variables that each member begins by setting, and then only reads. */
  private final Map<String, Val> named = new HashMap<>();

  private @Nullable Carried previous;
  private @Nullable Val running;

  /**
   * @param forms what earlier attempts at this kernel have learnt
   * @param recurring the field that takes the kernel's values, if it may read them back
   */
  StateCode(
      Generator generator,
      Map<Object, Form> forms,
      Set<String> assigned,
      @Nullable String recurring) {
    this.generator = generator;
    this.code = generator.code;
    this.forms = forms;
    this.assigned = assigned;
    this.recurring = recurring;
  }

  boolean isAssigned(Expr expr) {
    return !assigned.isEmpty() && assigned.contains(Assignments.key(expr));
  }

  /** Whether it needs values that only the kernel has, so that nothing else may evaluate it. */
  boolean isNeededBy(Expr expr) {
    Traits traits = expr.traits();
    return Assignments.mentions(expr, assigned)
        || (running != null && traits.has(Traits.Flag.STATE))
        || (recurring != null && traits.readsNeighbours() && traits.names().contains(recurring));
  }

  /**
   * Emits first the assignments of an expression such as {@code (w=split(s),w(1)>w(2))}. No member
   * sees another's values, so they keep their forms, and only the last member's are boxed.
   */
  void name(Expr whole, Level level) {
    List<Assignment> assignments = Assignments.afresh(List.of(whole));
    if (assignments == null || assignments.isEmpty() || whole.traits().has(Traits.Flag.STATE)) {
      return;
    }
    code.guard("check(limit >= to - from)");
    for (Assignment assignment : assignments) {
      Val value = generator.value(assignment.value(), level);
      Place place = placeOf(assignment.target(), level);
      code.line("if (i == to - 1) {");
      write(place, value);
      code.line("}");
      named.put(Assignments.key(assignment.target()), value);
    }
  }

  boolean isNamed(Expr variable) {
    return named.containsKey(Assignments.key(variable));
  }

  Val read(Expr variable, Level level) {
    Val value = named.get(Assignments.key(variable));
    if (value != null
        && level.outer() != null
        && value instanceof Val.Coded
        && value.type() == Type.SEQUENCE) {
      // In a loop over that sequence, its field would be the current member's.
      throw new Unsupported("reads a sequence that it assigns inside another loop");
    } else if (value != null) {
      return value;
    }
    Place place = placeOf(variable, level);
    code.line("Primitives.check(" + place.present + ");");
    return place.value.read();
  }

  Val assign(Assignment assignment, Level level) {
    if (isNamed(assignment.target())) {
      return read(assignment.target(), level);
    }
    Val value = generator.value(assignment.value(), level);
    Place place = placeOf(assignment.target(), level);
    if (value instanceof Val.Boxed text
        && Assignments.mentions(assignment.value(), Set.of(Assignments.key(assignment.target())))) {
      // The row evaluator adds to a long text without copying it.
      code.line("Primitives.check(!Rope.isLong(" + text.value() + "));");
    }
    write(place, value);
    return value;
  }

  private void write(Place place, Val value) {
    place.value.write(value);
    code.line(place.present + " = true; " + place.written + " = true;");
  }

  private Place placeOf(Expr variable, Level level) {
    boolean exists = !(variable instanceof Name name) || generator.guardVariable(name.variable());
    if (variable instanceof Name name
        && !(name.isPrivate(generator.sample)
            && (exists || generator.fields.isNoField(name, level)))) {
      throw new Unsupported("assigns to a field or a shared variable");
    }
    Place place = places.get(Assignments.key(variable));
    if (place == null) {
      Class<?> type = variable instanceof CellRef ? CellRef.class : Name.class;
      String target = code.constant(variable, type);
      if (variable instanceof Name) {
        code.guard("check(" + target + ".isPrivate(loop))");
      }
      Carried value =
          loaded(
              Assignments.key(variable),
              exists ? target + ".eval(loop)" : "null",
              exists ? variable.eval(generator.sample) : null);
      place =
          new Place(
              value, code.fresh("boolean", String.valueOf(exists)), code.fresh("boolean", "false"));
      code.afterLoop(
          "if ("
              + place.written
              + ") "
              + target
              + ".assign(loop.moveTo(from), "
              + value.boxed()
              + ");");
      places.put(Assignments.key(variable), place);
    }
    return place;
  }

  boolean recursOn(Name name) {
    return name.field().name().equals(recurring);
  }

  /** {@code F[-1]}, where F is the field that the kernel computes. */
  Val previous(Neighbour neighbour) {
    if (neighbour.isWindow()
        || !(neighbour.first() instanceof Constant offset
            && Integer.valueOf(-1).equals(offset.value()))) {
      throw new Unsupported("reads its own values other than the last");
    }
    if (previous == null) {
      previous =
          loaded(
              "previous",
              code.constant(neighbour, Expr.class) + ".eval(loop)",
              neighbour.eval(generator.sample));
    }
    return previous.read();
  }

  /** Takes the kernel's value for a member. */
  void finishMember(Val value) {
    if (previous != null) {
      previous.write(value);
    }
  }

  /** {@code ~~}. */
  Val running() {
    if (running == null) {
      throw new Unsupported("continues an iteration outside");
    }
    return running;
  }

  /**
   * Mirrors {@link RunningState}, which keeps the state between the batches of the kernel's own
   * loop.
   */
  Val iterative(Iterative call, Level level) {
    StringBuilder entry = level.entry();
    String state =
        entry != null
            ? ""
            : code.hoist("RunningState", "loop.stateOf(" + code.constant(call, Expr.class) + ")");
    String count = entry != null ? code.name() : code.fresh("long", state + ".count()");
    if (entry != null) {
      entry.append("long " + count + " = 0L;\n");
    } else {
      code.afterLoop(state + ".setCount(" + count + ");");
    }
    Carried value = part(call, RunningState.VALUE, state, entry);
    for (int key = 0; key < call.keys().size(); key++) {
      Carried last = part(call, RunningState.FIRST_KEY + key, state, entry);
      Val next = generator.value(call.keys().get(key), level);
      code.line("if (!" + same(last, next) + ") { " + count + " = 0L;");
      last.write(next);
      value.write(Val.ofNull());
      code.line("}");
    }
    Val number =
        new Word(Type.INT, code.let("long", "Primitives.toInt(" + count + " + 1L)"), Val.NEVER);
    Val result =
        switch (call.kind()) {
          case SEQ -> number;
          case CUM ->
              generator.operators.operation(
                  Operation.Kind.ADD, value.read(), generator.value(call.value(), level));
          case ITERATE -> iterate(call, value, count, level);
          case RANK, DENSE_RANK ->
              rank(call, value, part(call, RunningState.RANKED, state, entry), count, level);
        };
    value.write(result);
    code.line(count + "++;");
    return result;
  }

  private Val iterate(Iterative call, Carried value, String count, Level level) {
    code.line("if (" + count + " == 0L) {");
    value.write(generator.value(call.start(), level));
    code.line("}");
    Val enclosing = running;
    running = value.read();
    try {
      return generator.value(call.value(), level);
    } finally {
      running = enclosing;
    }
  }

  private Val rank(Iterative call, Carried value, Carried ranked, String count, Level level) {
    Val key = generator.value(call.value(), level);
    String tied = "(" + count + " > 0L && " + same(ranked, key) + ")";
    ranked.write(key);
    String last = ((Word) value.read()).value();
    String next = (call.kind() == Iterative.Kind.RANK ? count : last) + " + 1L";
    return new Word(Type.INT, code.let("long", Input.unless(tied, last, next)), Val.NEVER);
  }

  private String same(Carried last, Val next) {
    return generator.operators.comparison(Comparison.Kind.EQUAL, last.read(), next).truth();
  }

  private Carried part(Iterative call, int part, String state, @Nullable StringBuilder entry) {
    Object key = List.of(call, part);
    if (entry != null) {
      return new Carried(key, forms.getOrDefault(key, Form.INTEGER), code, entry);
    }
    Carried carried =
        loaded(key, state + ".get(" + part + ")", generator.sample.stateOf(call).get(part));
    code.afterLoop(state + ".set(" + part + ", " + carried.boxed() + ");");
    return carried;
  }

  private Carried loaded(Object key, String initial, @Nullable Object sample) {
    Form form =
        forms.getOrDefault(key, Form.INTEGER).widenedUntil(wider -> wider.holds(Type.of(sample)));
    String object = code.fresh("Object", initial);
    Carried carried = new Carried(key, form, code, code.prologue());
    code.prologue().append(carried.load(object));
    return carried;
  }
}
