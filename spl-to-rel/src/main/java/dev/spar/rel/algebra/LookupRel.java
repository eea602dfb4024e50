package dev.spar.rel.algebra;

import dev.spar.core.data.Shape;
import dev.spar.core.join.Lookup;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code P.join}: copies of the members, with fields that are computed on their matches. */
public final class LookupRel extends DimensionJoinRel {
  public LookupRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new LookupRel(other);
  }

  @Override
  public @Nullable Origin origin(int column) {
    Lookup lookup = (Lookup) join().step();
    String name = getRowType().getFieldNames().get(column);
    List<@Nullable Origin> origins = new ArrayList<>();
    for (int input = 1; input < getInputs().size(); input++) {
      for (NamedExpr field : lookup.sections().get(input - 1).fields()) {
        MemberExpr value = field.value();
        int source = value == null ? -1 : value.fieldIn(Shape.of(input(input).fields()));
        if (field.nameIn(null, 0).equals(name)) {
          origins.add(source < 0 ? null : new Origin(input, source));
        }
      }
    }
    return origins.isEmpty() ? sameName(column) : origins.get(origins.size() - 1);
  }

  /** Of no members, it gives null. */
  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return !seesEmptiness && super.letsFilterPass(input, false);
  }
}
