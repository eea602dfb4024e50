package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.kernel.Level.Place;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits reads of members, their fields and their neighbours. */
final class FieldCode {
  private enum Lends {
    YES,
    NO,
    UNKNOWN
  }

  private final Generator generator;
  private final Code code;

  FieldCode(Generator generator) {
    this.generator = generator;
    code = generator.code;
  }

  Val name(Name name, Level level) {
    Level holder = holder(name, level);
    Level outer = holder.outer();
    Val member = holder.member();
    if (member.type() == Type.RECORD
        && member.isNullable()
        && outer != null
        && !isNoField(name, outer)) {
      // Whether a null hides the outer loop's field depends on the other members.
      code.line("Primitives.check(!" + member.isNull() + ");");
    }
    return field(member, name.field());
  }

  /** Whether no loop of the kernel can have a field of this name. */
  boolean isNoField(Name name, Level innermost) {
    for (Level level = innermost; level != null; level = level.outer()) {
      if (lends(level.member(), name.field()) != Lends.NO
          || (level.result() != null && lends(level.result().member(), name.field()) != Lends.NO)) {
        return false;
      }
    }
    return true;
  }

  private Level holder(Name name, Level innermost) {
    for (Level level = innermost; level != null; level = level.outer()) {
      Lends lends = lends(level.member(), name.field());
      if (lends == Lends.UNKNOWN) {
        break;
      } else if (lends == Lends.YES) {
        return level;
      } else if (level.result() != null
          && lends(level.result().member(), name.field()) == Lends.YES) {
        return level.result();
      }
    }
    throw new Unsupported("reads records that are not all of one table");
  }

  private Lends lends(Val member, Field field) {
    if (member.type().isScalar()) {
      return member.type() == Type.NULL ? Lends.UNKNOWN : Lends.NO;
    }
    if (member instanceof Coded list
        && list.sample() instanceof Lists groups
        && groups.items().mayHold(Type.SEQUENCE)) {
      return Lends.UNKNOWN; // What an empty group of groups lends depends on its neighbours.
    }
    Code.Mark start = code.mark();
    Val lender = lender(member);
    code.cutBackTo(start);
    if (lender instanceof Coded record && record.sample() instanceof Store) {
      return Input.field(record, field, code) == null ? Lends.NO : Lends.YES;
    }
    return lender.type().isScalar() && lender.type() != Type.NULL ? Lends.NO : Lends.UNKNOWN;
  }

  /** What lends its fields: a value itself, or a group's first member. */
  private Val lender(Val holder) {
    if (holder instanceof Coded list && list.sample() instanceof Lists) {
      View view = GroupCode.view(list, code);
      return lender(
          view.items().read(view.from(), "(" + view.from() + " == " + view.to() + ")", code));
    }
    return holder;
  }

  /** A field of a record, or of a group's first record. */
  Val field(Val holder, Field field) {
    Val lender = lender(holder);
    if (lender.type() == Type.NULL) {
      return Val.ofNull();
    }
    if (lender instanceof Coded record && record.sample() instanceof Store) {
      Input column = Input.field(record, field, code);
      Coded.Item item = record.item();
      if (column != null && item != null && isOfOneType(column.sample())) {
        Input.Gather how = item.gather();
        String gathered =
            code.hoist(
                "Column",
                how.method() + "(" + column.variable() + ", " + how.from() + ", " + how.to() + ")");
        return new Input(gathered, column.sample())
            .gathering("0", gathered + ".size()")
            .read("(" + item.index() + " - " + how.from() + ")", record.isNull(), code);
      } else if (column != null) {
        return column.read(record.code(), record.isNull(), code);
      }
    }
    return new Boxed(
        Type.OTHER,
        code.let("Object", code.constant(field, Field.class) + ".require(" + holder.boxed() + ")"));
  }

  /** If so, any part of it is of the same kind as the whole. */
  private static boolean isOfOneType(Column values) {
    return Integer.bitCount(values.types() & ~Type.NULL.bit()) == 1;
  }

  Val current(Current current, Level innermost) {
    Level level = levelOf(current, innermost);
    if (current.isPosition()) {
      return new Word(
          Type.INT,
          code.let("long", "Primitives.toInt(" + level.requirePlace().position() + ")"),
          Val.NEVER);
    }
    return current.field() == null ? level.member() : field(level.member(), current.field());
  }

  private Level levelOf(Current current, Level innermost) {
    Expr receiver = current.receiver();
    if (receiver != null && isOwnLoop(receiver, innermost)) {
      return innermost.outermost();
    }
    Level level = receiver == null ? innermost : null;
    if (current.level() != null) {
      int outwards =
          current.level() instanceof Constant constant && constant.value() instanceof Integer count
              ? count
              : -1;
      for (; outwards > 0 && level != null; outwards--) {
        level = level.outer();
      }
      level = outwards < 0 ? null : level;
    }
    if (level == null) {
      throw new Unsupported("refers to an enclosing loop");
    }
    return level;
  }

  private boolean isOwnLoop(Expr receiver, Level level) {
    return generator.invariants().isInvariant(receiver, level)
        && generator.invariants().isOwnLoop(receiver, level);
  }

  Val dot(Dot dot, Level level) {
    if (isOwnLoop(dot.receiver(), level)) {
      return field(level.outermost().member(), dot.field());
    }
    Val holder = generator.value(dot.receiver(), level);
    if (holder.type() == Type.RECORD || holder.type().isScalar()) {
      return field(holder, dot.field());
    }
    // The holder may be a sequence, whose current member is meant if some loop runs over it.
    if (level.outer() != null
        && !(dot.receiver() instanceof Current && dot.receiver().isPartOfMember())) {
      throw new Unsupported("reads a field of a sequence inside a group");
    }
    if (holder instanceof Coded && !generator.sample.hasOuterLoop()) {
      code.guard("check(!loop.hasOuterLoop())");
      return field(holder, dot.field());
    }
    String read =
        code.constant(dot, Dot.class) + ".readFrom(" + holder.boxed() + ", loop.moveTo(i))";
    return new Boxed(Type.OTHER, code.let("Object", read));
  }

  Val neighbour(Neighbour neighbour, Level innermost) {
    Level level;
    Field field;
    if (neighbour.target() instanceof Name name && !generator.guardVariable(name.variable())) {
      level = holder(name, innermost);
      Level own = innermost.outermost();
      if (generator.state.recursOn(name) && (level == own || level == own.result())) {
        return generator.state.previous(neighbour);
      }
      field = name.field();
    } else if (neighbour.target() instanceof Current current && !current.isPosition()) {
      level = levelOf(current, innermost);
      field = current.field();
    } else {
      throw new Unsupported("reads neighbours in a named loop");
    }
    Place place = level.requirePlace();
    String from = indexAt(neighbour.first(), place, innermost);
    if (neighbour.isWindow()) {
      String last = indexAt(neighbour.last(), place, innermost);
      String start =
          code.let(
              "int",
              from == null
                  ? place.first()
                  : "(int) Math.min(Math.max("
                      + from
                      + ", (long) "
                      + place.first()
                      + "), (long) "
                      + place.end()
                      + ")");
      String end =
          code.let(
              "int",
              last == null
                  ? place.end()
                  : "(int) Math.max(Math.min("
                      + last
                      + " + 1, (long) "
                      + place.end()
                      + "), (long) "
                      + start
                      + ")");
      return new View(place.members(), start, end, Val.NEVER, field, List.of());
    }
    String outside =
        code.let("boolean", from + " < " + place.first() + " || " + from + " >= " + place.end());
    Val member = place.members().read("(int) " + from, outside, code);
    return field == null ? member : field(member, field);
  }

  /** A {@code long}; null for an open end. */
  private @Nullable String indexAt(@Nullable Expr offset, Place place, Level level) {
    if (offset == null) {
      return null;
    }
    if (!(generator.operand(offset, level) instanceof Word distance)
        || !distance.type().isInteger()) {
      throw new Unsupported("has an offset that is not an integer");
    }
    code.line(distance.isNullable() ? "Primitives.check(!" + distance.isNull() + ");" : "");
    return code.let("long", place.index() + " + Primitives.toInt(" + distance.value() + ")");
  }
}
