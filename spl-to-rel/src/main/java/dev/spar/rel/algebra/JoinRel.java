package dev.spar.rel.algebra;

import dev.spar.core.join.HashJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.plan.Plan;
import dev.spar.rel.liveness.ExprAnalysis;
import java.util.Objects;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.jspecify.annotations.Nullable;

/**
 * {@code join()}: a record with a field for each input, which refers to its member. The expressions
 * are the keys.
 */
public final class JoinRel extends ScriptRel {
  public JoinRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new JoinRel(other);
  }

  private MergeJoin.Kind kind() {
    return ((HashJoin) ((Plan.Combine) written()).combination()).kind();
  }

  @Override
  public boolean keepsMembers() {
    return kind() == MergeJoin.Kind.MATCHED || kind() == MergeJoin.Kind.UNMATCHED;
  }

  @Override
  public @Nullable Origin origin(int column) {
    return keepsMembers()
        ? sameName(column)
        : fields().isEmpty() ? null : new Origin(column, Origin.WHOLE);
  }

  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return (kind() == MergeJoin.Kind.INNER || (input == 0 && kind() != MergeJoin.Kind.FULL))
        && ExprAnalysis.areMovable(written().expressions());
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    double first = rowsOf(0, metadata);
    double rows = first;
    for (int input = 1; input < getInputs().size(); input++) {
      double other = rowsOf(input, metadata);
      double keys =
          Math.max(
              Objects.requireNonNullElse(population(0, expressions(0), metadata), 1.0),
              Objects.requireNonNullElse(
                  population(input, expressions(input), metadata), Math.min(first, other)));
      double matches = other / Math.max(1, keys);
      rows *=
          switch (kind()) {
            case INNER -> matches;
            case MATCHED -> Math.min(1, matches);
            case UNMATCHED -> 1;
            default -> Math.max(1, matches);
          };
    }
    return rows;
  }
}
