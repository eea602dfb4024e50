package dev.spar.rel.algebra;

import dev.spar.core.step.Project;
import dev.spar.rel.liveness.ExprAnalysis;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/**
 * {@code new}, {@code derive} or {@code A.(x)}, in which each result depends on its own member
 * alone.
 */
public final class ProjectRel extends ScriptRel {
  public ProjectRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new ProjectRel(other);
  }

  @Override
  public @Nullable Origin origin(int column) {
    if (!(step() instanceof Project project)
        || fields().isEmpty()
        || project.fields().size() != expressions(0).size()) {
      return null;
    }
    int listed = column - (fields().size() - project.fields().size());
    return listed < 0
        ? sameName(column)
        : expressions(0).get(listed) instanceof RexInputRef ref
            ? new Origin(0, ref.getIndex())
            : null;
  }

  /** Of no members, {@code derive} may give null. */
  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return step() instanceof Project project
        && !(seesEmptiness && (project.derives() || project.dropsNulls()))
        && ExprAnalysis.areMovable(project.expressions());
  }
}
