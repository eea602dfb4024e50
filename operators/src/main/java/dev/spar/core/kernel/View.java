package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence that is never made: a range of a column, seen through filters and mappings, which the
 * code that consumes it loops over.
 *
 * @param field the field of each item that is its member, as in a window; null for the item itself
 * @param list the list whose items it is, if it is one
 */
record View(
    Input items,
    String from,
    String to,
    String isNull,
    @Nullable Field field,
    List<Stage> stages,
    Val.@Nullable Coded list)
    implements Val {
  View(
      Input items,
      String from,
      String to,
      String isNull,
      @Nullable Field field,
      List<Stage> stages) {
    this(items, from, to, isNull, field, stages, null);
  }

  record Stage(Expr expr, boolean filters) {}

  View then(Stage stage) {
    List<Stage> longer = new ArrayList<>(stages);
    longer.add(stage);
    return new View(items, from, to, isNull, field, longer, list);
  }

  @Override
  public Type type() {
    return Type.SEQUENCE;
  }

  @Override
  public String boxed() {
    throw new Unsupported("makes a sequence for each member");
  }

  @Override
  public String truth() {
    throw new Unsupported("makes a sequence for each member");
  }
}
