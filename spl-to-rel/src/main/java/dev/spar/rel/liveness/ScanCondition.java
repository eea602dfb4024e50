package dev.spar.rel.liveness;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.FilteredSource;
import dev.spar.core.source.RowTest;
import dev.spar.core.source.Source;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.List;
import java.util.Set;

/**
 * A {@link Select} or {@link Prefilter} that a scan runs. It is pure, and looks at one row at a
 * time.
 *
 * @param fields those that it reads
 */
record ScanCondition(Step step, Location location, Set<String> fields)
    implements FilteredSource.Filter, RowTest {
  @Override
  public Source addTo(List<RowTest> tests, Source source) {
    tests.add(this);
    return source;
  }

  @Override
  public int[] passing(Seq table) {
    try {
      return step instanceof Prefilter early
          ? early.passing(Batch.of(table))
          : ((Select) step).condition().matches(Batch.of(table));
    } catch (SplException e) {
      throw e.at(location);
    }
  }

  @Override
  public List<MemberExpr> expressions() {
    return step.expressions();
  }

  @Override
  public String toString() {
    return expressions().get(0).toString();
  }
}
