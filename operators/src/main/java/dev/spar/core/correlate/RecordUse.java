package dev.spar.core.correlate;

import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.PicksMember;
import dev.spar.core.function.SplFunction;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells from the text of a call where the records that it reads can get to. */
final class RecordUse {
  /** These give some of their receiver's members, and copy no field. */
  private static final Set<String> PICKING =
      Set.of("select", "sort", "maxp", "minp", "m", "to", "find", "rvs");

  /** These compare members, and so look at no more of a record than its key. */
  private static final Set<String> COMPARING = Set.of("contain", "pos", "pfind", "id");

  /** These aggregates give a value of their argument, or a number, and never a member. */
  private static final Set<String> SUMMARISING =
      Set.of("sum", "count", "icount", "avg", "min", "max");

  private RecordUse() {}

  /** How a call uses its receiver, given how its own value is used. */
  static Use ofReceiver(MemberCall call, Use own) {
    Invocation form = call.formOnSequence();
    if (form == null || !call.traits().isPure()) {
      return Use.KEPT;
    } else if (form.name().equals("contain")
        || form.name().equals("pos")
        || (reduces(form) && !takesMembers(form))) {
      return Use.FIELDS_READ;
    } else if (form.name().equals("select") || form.name().equals("find") || givesMember(form)) {
      return own == Use.FIELDS_READ ? own : Use.READ;
    } else if (PICKING.contains(form.name())) {
      return own == Use.FIELDS_READ ? own : Use.KEPT; // It might give the receiver itself.
    }
    return reduces(form) ? Use.READ : Use.KEPT;
  }

  private static boolean givesMember(Invocation form) {
    return form.method().isAnnotationPresent(PicksMember.class)
        || form.name().equals("maxp")
        || form.name().equals("minp");
  }

  private static boolean reduces(Invocation form) {
    return form.declaration().records() == SplFunction.Records.REDUCES;
  }

  /** Whether the members themselves may get into the call's result or another function. */
  private static boolean takesMembers(Invocation form) {
    return form.loopOperands().stream().anyMatch(RecordUse::mentionsMember)
        || form.arguments().stream().anyMatch(RecordUse::aggregatesMembers);
  }

  private static boolean mentionsMember(Expr expr) {
    if (expr instanceof Current current && current.field() == null && !current.isPosition()) {
      return true;
    } else if (expr instanceof Dot dot && dot.receiver() instanceof Current) {
      return false;
    }
    return expr instanceof Neighbour
        || expr.operands().stream().anyMatch(RecordUse::mentionsMember)
        || expr.loopOperands().stream().anyMatch(RecordUse::mentionsMember);
  }

  private static boolean aggregatesMembers(Argument argument) {
    if (argument instanceof Argument.Aggregating aggregating) {
      return !aggregating.calls().stream().allMatch(call -> SUMMARISING.contains(call.name()));
    }
    List<Argument> parts =
        argument instanceof Argument.Repeated list
            ? list.elements()
            : argument instanceof Argument.Compound record ? record.components() : List.of();
    return parts.stream().anyMatch(RecordUse::aggregatesMembers);
  }

  /**
   * Whether an expression can read only those fields of a table that it names, given that it only
   * calls functions on the table.
   */
  static boolean readsNamedFields(Expr expr) {
    return !expr.traits().has(Traits.Flag.NUMBERED_FIELD) && readsNamedFields(expr, true);
  }

  private static boolean readsNamedFields(Expr expr, boolean isReceiver) {
    Expr receiver = receiverOf(expr);
    if (expr instanceof MemberCall call) {
      Invocation form = call.formOnSequence();
      if (form == null
          || takesMembers(form)
          || !(reduces(form)
              || form.name().equals("groups")
              || (isReceiver
                  && (PICKING.contains(form.name()) || COMPARING.contains(form.name()))))) {
        return false;
      }
    } else if (!expr.loopOperands().isEmpty()) {
      return false;
    }
    return expr.operands().stream().allMatch(part -> readsNamedFields(part, part == receiver))
        && expr.loopOperands().stream().allMatch(part -> readsNamedFields(part, false));
  }

  /** What stands before the dot; null for other expressions. */
  static @Nullable Expr receiverOf(Expr expr) {
    if (expr instanceof MemberCall call) {
      return call.receiver();
    }
    return expr instanceof Dot dot ? dot.receiver() : null;
  }
}
