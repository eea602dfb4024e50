package dev.spar.rel.algebra;

import dev.spar.core.group.Distinct;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.step.Step;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A node that puts members into groups. Its first expressions are the keys. */
public abstract class GroupingRel extends ScriptRel {
  /** The members of a group, where nothing is known of the keys. */
  private static final int USUAL_GROUP = 10;

  protected GroupingRel(Parts parts) {
    super(parts);
  }

  /** {@link Grouping#NONE} for a total. */
  public final Grouping by() {
    Step step = Objects.requireNonNull(step());
    Grouping by =
        step instanceof SpillingGroups spilling
            ? spilling.groups().by()
            : step instanceof Distinct distinct ? distinct.by() : NodeKind.groupingOf(step);
    return by == null ? Grouping.NONE : by;
  }

  public final List<RexNode> keys() {
    return expressions(0).subList(0, by().fields().size());
  }

  @Override
  public final @Nullable Origin origin(int column) {
    boolean isKey =
        step() instanceof Groups groups
            && !groups.layout().omitsKeys()
            && column < keys().size()
            && !fields().isEmpty();
    return isKey && keys().get(column) instanceof RexInputRef key
        ? new Origin(0, key.getIndex())
        : null;
  }

  @Override
  public final double estimateRowCount(RelMetadataQuery metadata) {
    double rows = rowsOf(0, metadata);
    return keys().isEmpty()
        ? 1
        : Math.min(
            rows, Objects.requireNonNullElse(population(0, keys(), metadata), rows / USUAL_GROUP));
  }
}
