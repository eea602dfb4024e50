package dev.spar.rel.planner;

import dev.spar.core.plan.Plan;
import dev.spar.rel.algebra.OrderedRel;
import dev.spar.rel.rules.Rewrite;
import dev.spar.rel.rules.RewriteRule;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.jspecify.annotations.Nullable;

/** Lowers a plan to the ordered algebra, lets Calcite apply the rules, and gives the plan back. */
final class Lowering {
  private static final RexBuilder REX =
      new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT));
  private static final RelMetadataQuery NO_METADATA = new NoMetadata();

  /** From the bottom up, so that a source is offered each step before a rule changes that step. */
  private static final HepProgram RULES =
      HepProgram.builder()
          .addMatchOrder(HepMatchOrder.BOTTOM_UP)
          .addRuleCollection(Rewrite.ALL.stream().<RelOptRule>map(RewriteRule::new).toList())
          .build();

  private Lowering() {}

  static Plan rewritten(Plan plan, Rewrite.Setting setting) {
    HepPlanner planner =
        new HepPlanner(
            RULES, Contexts.of(setting), /* noDag= */ true, null, RelOptCostImpl.FACTORY);
    RelOptCluster cluster = RelOptCluster.create(planner, REX);
    cluster.setMetadataQuerySupplier(() -> NO_METADATA);
    planner.setRoot(OrderedRel.of(cluster, plan));
    return ((OrderedRel) planner.findBestExp()).toPlan();
  }

  /** No rule asks for costs, so this has no handlers to generate and no cache to clear. */
  private static final class NoMetadata extends RelMetadataQuery {
    NoMetadata() {
      super(
          new MetadataHandlerProvider() {
            @Override
            public <H extends MetadataHandler<?>> @Nullable H handler(Class<H> type) {
              return null;
            }
          });
    }

    @Override
    public boolean clearCache(RelNode node) {
      return false;
    }
  }
}
