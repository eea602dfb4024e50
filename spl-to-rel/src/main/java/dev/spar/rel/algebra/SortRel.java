package dev.spar.rel.algebra;

import dev.spar.core.data.Shape;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortKey;
import dev.spar.rel.liveness.ExprAnalysis;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A stable sort. Its expressions are the keys. */
public final class SortRel extends ScriptRel {
  public SortRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new SortRel(other);
  }

  @Override
  public boolean keepsMembers() {
    return true;
  }

  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return ExprAnalysis.areMovable(written().expressions());
  }

  public Sort sort() {
    return (Sort) Objects.requireNonNull(step());
  }

  @Override
  public List<Integer> ascending() {
    List<Integer> columns = new ArrayList<>();
    for (SortKey key :
        sort().isPure() && sort().keys().locale() == null
            ? sort().keys().keys()
            : List.<SortKey>of()) {
      int column = key.value().fieldIn(Shape.of(fields()));
      if (column < 0 || key.direction() != Direction.ASCENDING) {
        break;
      }
      columns.add(column);
    }
    return columns;
  }
}
