package dev.spar.core.loop;

import dev.spar.core.data.Shape;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A field of a result, written {@code value:name}. Either part may be left out. */
public record NamedExpr(@Nullable MemberExpr value, @Nullable FieldName name) {
  /**
   * The name that was given, or else the default one.
   *
   * @param source the structure of the members, which names {@code #2}
   * @param position the field's place in the result, from 0
   */
  public String nameIn(@Nullable Shape source, int position) {
    if (name != null) {
      return name.name();
    }
    if (value == null) {
      return "_" + (position + 1);
    }
    Field field = value.expr() instanceof Current current ? current.field() : null;
    int at = field == null || source == null ? -1 : field.in(source);
    return source != null && at >= 0
        ? source.name(at)
        : value.isMember() ? "~" : value.expr().defaultName();
  }

  /** The same fields for a cursor, which is read when the caller's loops have moved on. */
  public static List<NamedExpr> frozen(List<NamedExpr> fields) {
    return with(fields, MemberExpr::frozen);
  }

  /** The same fields with other values, which are changed in order. */
  public static List<NamedExpr> with(List<NamedExpr> fields, UnaryOperator<MemberExpr> change) {
    List<NamedExpr> changed = new ArrayList<>(fields.size());
    for (NamedExpr each : fields) {
      changed.add(each.value == null ? each : new NamedExpr(change.apply(each.value), each.name));
    }
    return changed;
  }

  public static List<String> names(List<NamedExpr> fields, @Nullable Shape source) {
    List<String> names = new ArrayList<>(fields.size());
    for (NamedExpr field : fields) {
      names.add(field.nameIn(source, names.size()));
    }
    return names;
  }

  /** Fields of the members, under their own names. */
  public static List<NamedExpr> fields(List<String> names, Context context) {
    return names.stream()
        .map(name -> new NamedExpr(MemberExpr.field(name, context), FieldName.of(name)))
        .toList();
  }

  /** The values that were not left out. */
  public static List<MemberExpr> values(List<NamedExpr> fields) {
    List<MemberExpr> values = new ArrayList<>(fields.size());
    for (NamedExpr field : fields) {
      if (field.value != null) {
        values.add(field.value);
      }
    }
    return values;
  }

  /** As a script would list them. */
  public static String listed(List<NamedExpr> fields) {
    return fields.stream().map(NamedExpr::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return (value == null ? "" : value.toString()) + (name == null ? "" : ":" + name);
  }
}
