package dev.spar.rel.algebra;

import dev.spar.core.join.Switch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code switch}: fields come to refer to the members that they match. */
public final class SwitchRel extends DimensionJoinRel {
  public SwitchRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new SwitchRel(other);
  }

  @Override
  public @Nullable Origin origin(int column) {
    List<Switch.Link> links = ((Switch) join().step()).links();
    String name = getRowType().getFieldNames().get(column);
    int[] switched =
        IntStream.range(0, links.size())
            .filter(i -> links.get(i).field().name().equals(name))
            .toArray();
    if (switched.length > 1 || links.stream().anyMatch(link -> link.field().number() > 0)) {
      return null;
    }
    return switched.length == 0 ? sameName(column) : new Origin(switched[0] + 1, Origin.WHOLE);
  }
}
