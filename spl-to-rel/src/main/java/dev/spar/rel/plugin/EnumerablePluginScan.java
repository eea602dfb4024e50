package dev.spar.rel.plugin;

import dev.spar.rel.physical.CalciteRows;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** The physical form of a {@link PluginScan}, which exposes Spar's stream to generated code. */
final class EnumerablePluginScan extends PluginScan implements EnumerableRel {
  EnumerablePluginScan(PluginScan logical) {
    super(
        logical.getCluster(),
        EnumerableConvention.INSTANCE,
        logical.getTable(),
        logical.source,
        logical.filters,
        logical.columns);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preferred) {
    Supplier<Enumerator<@Nullable Object[]>> reader =
        source.reader(columns, filters, getRowType(), getCluster().getRexBuilder());
    Enumerable<@Nullable Object[]> rows =
        new AbstractEnumerable<>() {
          @Override
          public Enumerator<@Nullable Object[]> enumerator() {
            return reader.get();
          }
        };
    return CalciteRows.implement(
        implementor, getRowType(), implementor.stash(rows, Enumerable.class));
  }
}
